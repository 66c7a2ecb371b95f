#include "app/wiring.hpp"

#include "app/worker/remote_kernel.hpp"
#include "cpu/cpu_backend.hpp"
#include "cuda/emulator/emulator_backend.hpp"
#include "cuda/recorder/recorder.hpp"
#include "portable/backends.hpp"
#include "render/compute.hpp"

namespace warpglass {

void register_ports() {
  static std::once_flag once;
  std::call_once(once, [] {
    register_ports("shaders/compute/", "gl");
    register_portable_variants();
  });
}

Backends make_backends(std::string_view wanted) {
  register_ports();
  Backends backends;
  if (wanted == "auto" || wanted == "cuda") add_cuda_backend(backends, false);
  add_emulator_backend(backends);
  add_cpu_backend(backends);
  backends.add_on_demand("gl", render::start_gl);
  backends.add_on_demand("opencl", start_opencl);
  backends.add_on_demand("openacc", start_openacc);
  backends.set_examiner(make_recorder());
  backends.set_isolator(worker::run_in_child);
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
