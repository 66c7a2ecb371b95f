// DWARF's types, as lists of the numbers in them.
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "core/model/symbols.hpp"

namespace warpglass::ptx {

struct DebugEntry {
  std::uint64_t tag = 0;
  std::size_t function = 0;  // the entry that it lies in
  std::string name{};
  std::string linkage_name{};
  std::size_t type = 0;
  std::size_t origin = 0;
  std::size_t bytes = 0;
  std::size_t elements = 1;
  std::size_t expression = 0;
  std::optional<std::size_t> location_list{};
  std::uint64_t file = 0;
  int line = 0;
  std::uint64_t encoding = 0;
  bool is_bit_field = false;
  std::optional<std::size_t> member_offset{};
  std::vector<std::size_t> parts{};  // a struct's members, or an array's dimensions
  std::string_view scope_begin{};
  std::string_view scope_end{};
};

// By their offsets.
using DebugEntries = std::map<std::size_t, DebugEntry>;

// Zero if it is unknown.
std::size_t size_of_type(const DebugEntries& entries, std::size_t type);
// Sets the symbol's type, element and columns.
void describe_type(const DebugEntries& entries, const DebugEntry& variable, Symbol& symbol);

}  // namespace warpglass::ptx
