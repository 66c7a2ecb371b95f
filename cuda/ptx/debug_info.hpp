// The variables' names, from the DWARF sections of a debug build. DWARF libraries cannot read these: they are
// in no object file, and their addresses are still symbols.
#pragma once

#include "cuda/ptx/module.hpp"

namespace warpglass::ptx {

struct SourceVariable {
  std::string name;
  std::size_t bytes = 0;
  // It lies either in a block of local memory, or in these registers at one time or another.
  std::string_view symbol{};
  std::size_t offset = 0;
  std::vector<std::string> registers{};
};

// By the name of their function in the PTX. Damaged sections give what came before the damage.
using DebugInfo = std::map<std::string, std::vector<SourceVariable>, std::less<>>;

DebugInfo read_debug_info(const Module& module);

}  // namespace warpglass::ptx
