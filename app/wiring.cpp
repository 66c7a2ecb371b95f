#include "app/wiring.hpp"

#include "app/worker/child_compiler.hpp"
#include "app/worker/remote_kernel.hpp"
#include "core/analysis/accesses/recorder.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "cpu/cpu_backend.hpp"
#include "cuda/capture/workspace.hpp"
#include "cuda/emulator/emulator_backend.hpp"
#include "portable/backends.hpp"
#include "render/compute.hpp"

namespace warpglass {
namespace {

constexpr std::string_view opencl_trial_flag = "--opencl-trial";
bool answers_opencl_trial = false;

// Every installed OpenCL driver is loaded into the process, and a broken one may abort it.
std::unique_ptr<Backend> start_opencl_after_trial(int device) {
  if (answers_opencl_trial && device < 0) {
    const ProgramOutput trial = run_program({own_program, std::string(opencl_trial_flag)}, false);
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
  // Only a crash matters here. The parent finds an ordinary failure when it tries the driver itself.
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

Services make_services(std::string_view wanted) {
  register_ports();
  Services services;
  if (wanted == "auto" || wanted == "cuda") add_cuda_backend(services.backends, false);
  add_emulator_backend(services.backends);
  add_cpu_backend(services.backends);
  services.backends.add_on_demand("gl", render::start_gl);
  services.backends.add_on_demand("opencl", start_opencl_after_trial);
  services.backends.add_on_demand("openacc", start_openacc);
  services.analyzer = make_recorder(capture::make_workspace);
  services.compiler = worker::make_compiler(services.backends.gpu_architecture());
  services.isolator = worker::make_isolator(services.backends.gpu_architecture());
  return services;
}

std::unique_ptr<Backend> load_fortran(const LoneKernel& kernel, const std::string& library, bool offloads) {
  return start_fortran(kernel, library, offloads);
}

Services make_child_services(bool with_gpu) {
  Services services;
  if (with_gpu) add_cuda_backend(services.backends, true);
  services.backends.add(capture::make_interpreter_backend(describe_emulator()));
  services.analyzer = make_recorder(capture::make_workspace);
  return services;
}

}  // namespace warpglass
