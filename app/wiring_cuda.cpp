#include "app/wiring.hpp"
#include "cuda/interop/cuda_live_runner.hpp"
#include "cuda/runtime/cubin.hpp"
#include "cuda/runtime/device_info.hpp"

namespace warpglass {

void add_cuda_backend(Backends& backends, bool for_users_code) {
  BackendInfo info = gpu::describe_device();
  if (info.available()) {
    backends.add(std::make_unique<gpu::CudaBackend>(std::move(info), for_users_code));
  } else {
    backends.add_unavailable(std::move(info));
  }
}

capture::CubinLoader cubin_loader() { return gpu::load_lone_kernel; }

std::unique_ptr<LiveRunner> make_live_runner(const Services& services) {
  for (const BackendInfo& info : services.backends.infos()) {
    if (info.name == "cuda" && info.available()) {
      return gpu::make_live_runner(dynamic_cast<gpu::CudaBackend&>(services.backends.get(info.name)));
    }
  }
  return nullptr;
}

}  // namespace warpglass
