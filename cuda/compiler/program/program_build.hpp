#pragma once

#include "cuda/compiler/toolchain.hpp"

namespace warpglass::user {

// As BuildFolder::build(), for a whole program. Its files are compiled as they are, and linked into libraries
// that `cuda/compiler/include/program_support.hpp` gives an entry.
void build_program(const std::string& folder, Build& build, int gpu);

}  // namespace warpglass::user
