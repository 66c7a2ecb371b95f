#include "app/wiring.hpp"

#include "app/worker/remote_kernel.hpp"
#include "core/process.hpp"
#include "core/text.hpp"
#include "cpu/cpu_backend.hpp"
#include "cuda/emulator/emulator_backend.hpp"
#include "cuda/recorder/recorder.hpp"
#include "cuda/toolkit/toolkit.hpp"
#include "portable/backends.hpp"
#include "render/compute.hpp"

namespace warpglass {
namespace {

constexpr std::string_view opencl_trial_flag = "--opencl-trial";
bool answers_opencl_trial = false;

// Every installed OpenCL driver is loaded into the process, and a broken one may abort it.
std::unique_ptr<Backend> start_opencl_after_trial(int device) {
  if (answers_opencl_trial && device < 0) {
    const ProgramOutput trial = run_program({"/proc/self/exe", std::string(opencl_trial_flag)}, false);
    if (!trial.succeeded) {
      const std::string_view said = last_line(trial.text);
      fail(Cause::unavailable,
           "An OpenCL driver crashed as it started{}. Mend it, or take it out of /etc/OpenCL/vendors.",
           said.empty() ? "" : ", saying \"" + printable(said.substr(0, 200)) + '"');
    }
  }
  return start_opencl(device);
}

}  // namespace

void answer_opencl_trial(int argc, const char* const* argv) {
  answers_opencl_trial = true;
  if (argc != 2 || argv[1] != opencl_trial_flag) return;
  // The parent meets an orderly failure for itself.
  static_cast<void>(attempt([] { start_opencl(-1); }));
  std::_Exit(0);
}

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
  backends.add_on_demand("opencl", start_opencl_after_trial);
  backends.add_on_demand("openacc", start_openacc);
  backends.set_examiner(make_recorder());
  backends.set_isolator(worker::run_in_child);
  backends.set_kernel_builder(worker::build_in_child);
  backends.install_compiler = [](const std::function<void(std::string_view)>& say,
                                 const std::stop_token& stop) {
    return "CUDA " + install_toolkit(false, say, stop).version;
  };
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
