#include "app/wiring.hpp"

namespace warpglass {

void add_cuda_backend(Backends& backends, bool /*for_users_code*/) {
  backends.add_unavailable(
      {.name = "cuda",
       .processor = Processor::gpu,
       .reason =
           "This build was made without a CUDA compiler. Build again with scripts/run, which downloads one, or says why it cannot."});
}

capture::CubinLoader cubin_loader() { return nullptr; }

std::unique_ptr<LiveRunner> make_live_runner(const Services& /*services*/) { return nullptr; }

}  // namespace warpglass
