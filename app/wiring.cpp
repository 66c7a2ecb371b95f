#include "app/wiring.hpp"

#include "app/worker/remote_kernel.hpp"
#include "cpu/cpu_backend.hpp"
#include "cuda/emulator/emulator_backend.hpp"
#include "cuda/recorder/recorder.hpp"

namespace warpglass {

Backends make_backends(std::string_view wanted) {
  Backends backends;
  if (wanted != "emulator" && wanted != "cpu") add_cuda_backend(backends, false);
  add_emulator_backend(backends);
  add_cpu_backend(backends);
  backends.set_examiner(make_recorder());
  backends.set_kernel_builder(worker::build_in_child);
  return backends;
}

Backends make_child_backends(bool with_gpu) {
  Backends backends;
  if (with_gpu) add_cuda_backend(backends, true);
  backends.add(user::make_roomy_emulator(describe_emulator()));
  backends.set_examiner(make_recorder());
  return backends;
}

}  // namespace warpglass
