#include "app/wiring.hpp"

namespace warpglass {

void add_cuda_backend(Backends& backends) {
  backends.add_unavailable(
      {.name = "cuda",
       .processor = Processor::gpu,
       .reason = "This build was made without the CUDA Toolkit (nvcc). Install the toolkit, or "
                 "install micromamba so that scripts/run can fetch it, and build again."});
}

std::unique_ptr<LiveRunner> make_live_runner(const Backends& /*backends*/) { return nullptr; }

}  // namespace warpglass
