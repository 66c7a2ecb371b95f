#pragma once

#include <memory>

#include "core/model/workspace.hpp"

namespace warpglass {

// Examines a plan of any back end by running its kernels on the interpreter, in this process.
std::unique_ptr<LaunchAnalyzer> make_recorder(WorkspaceMaker make_workspace);

}  // namespace warpglass
