// Runs a whole program on a thread of this process, once and for good. Only a child process does so.
#pragma once

#include "core/model/user_program.hpp"
#include "cuda/compiler/toolchain.hpp"

namespace warpglass::capture {

// With no checker, it runs on the GPU. `on_progress` is called now and then, on any thread, and never twice
// at once. `patience_seconds` is how long host code may work without a CUDA call.
Capture run_program(const user::Build& build, const ProgramRequest& request,
                    std::unique_ptr<LaunchChecker> checker, double patience_seconds,
                    const std::function<void(const Capture&)>& on_progress);

// For the signal handler. It returns false if no program is running, and true if the instruction can be tried
// again. Otherwise it ends the run, and does not return.
bool handle_crash_of_program(int signal, std::uintptr_t address);

}  // namespace warpglass::capture
