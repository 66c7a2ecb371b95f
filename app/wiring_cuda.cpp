#include "app/wiring.hpp"
#include "cuda/interop/cuda_live_runner.hpp"
#include "cuda/runtime/device_info.hpp"

namespace warpglass {

void add_cuda_backend(Backends& backends) {
  BackendInfo info = gpu::describe_device();
  if (info.available()) {
    backends.add(std::make_unique<gpu::CudaBackend>(std::move(info)));
  } else {
    backends.add_unavailable(std::move(info));
  }
}

std::unique_ptr<LiveRunner> make_live_runner(const Backends& backends) {
  for (const BackendInfo& info : backends.infos()) {
    if (info.name == "cuda" && info.available()) {
      return gpu::make_live_runner(dynamic_cast<gpu::CudaBackend&>(backends.get(info.name)));
    }
  }
  return nullptr;
}

}  // namespace warpglass
