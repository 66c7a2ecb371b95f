#pragma once

#include "cuda/ptx/debug_info.hpp"

namespace warpglass::ptx {

// nvcc's DWARF leaves out some variables, and gives others registers that do not always hold them.
void correct_variables(const Function& function, std::vector<SourceVariable>& variables);

}  // namespace warpglass::ptx
