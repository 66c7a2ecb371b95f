#include "app/wiring.hpp"

#include "cpu/cpu_backend.hpp"
#include "cuda/emulator/emulator_backend.hpp"
#include "cuda/recorder/recorder.hpp"

namespace warpglass {

Backends make_backends(std::string_view wanted) {
  Backends backends;
  if (wanted != "emulator" && wanted != "cpu") add_cuda_backend(backends);
  add_emulator_backend(backends);
  add_cpu_backend(backends);
  backends.set_examiner(make_recorder());
  return backends;
}

}  // namespace warpglass
