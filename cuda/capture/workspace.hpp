#pragma once

#include "core/model/workspace.hpp"

namespace warpglass::capture {

// For a built-in rung, or for the user's file that this process has loaded.
std::unique_ptr<Workspace> make_workspace(const Plan& plan);

// Runs plans on the interpreter, where a kernel that strays out of its buffers harms nothing.
std::unique_ptr<Backend> make_interpreter_backend(BackendInfo info);

}  // namespace warpglass::capture
