// One launch of a whole program, run again from its saved memory. A process can load one.
#pragma once

#include "core/model/backend.hpp"
#include "cuda/compiler/toolchain.hpp"

namespace warpglass::capture {

// Registers the build's launch as the filter `yours`, and returns the back end that runs it.
std::unique_ptr<Backend> load_saved_launch(const user::Build& build, BackendInfo info);
std::unique_ptr<Workspace> make_saved_workspace(const Plan& plan);

}  // namespace warpglass::capture
