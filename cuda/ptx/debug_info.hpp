// The variables' names, types and scopes, from the DWARF sections of a debug build. DWARF libraries cannot
// read these: they are in no object file, and their addresses are still symbols.
#pragma once

#include "core/model/symbols.hpp"
#include "cuda/ptx/module.hpp"

namespace warpglass::ptx {

struct SourceVariable : Symbol {
  std::size_t bytes = 0;
  // It lies either in a block of local memory, or in these registers at one time or another.
  std::string_view symbol{};
  std::size_t offset = 0;
  std::vector<std::string> registers{};
  // The labels around its scope; empty for the whole function.
  std::string_view scope_begin{};
  std::string_view scope_end{};
};

// By the name of their function in the PTX, which is empty for the others. Only those of the user's own
// functions have types. Damaged sections give what came before the damage.
using DebugInfo = std::map<std::string, std::vector<SourceVariable>, std::less<>>;

// Code that was inlined from a header gets the line of its call, which only the DWARF tells.
DebugInfo read_debug_info(Module& module);

}  // namespace warpglass::ptx
