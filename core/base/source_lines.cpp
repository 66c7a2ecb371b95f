#include "core/base/source_lines.hpp"

#include <dlfcn.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <link.h>
#include <unwind.h>

namespace warpglass {

SourceLines::SourceLines(void* library, SourceMap sources)
    : sources_(std::move(sources)), dwarf_(nullptr, dwarf_end) {
  link_map* loaded = nullptr;
  if (dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) return;
  start_ = loaded->l_addr;
  // The descriptor stays open, as the library does.
  dwarf_.reset(dwarf_begin(open(loaded->l_name, O_RDONLY | O_CLOEXEC), DWARF_C_READ));
}

int SourceLines::line_at(std::uintptr_t address) const {
  Dwarf_Die unit;
  for (Dwarf_CU* each = nullptr;
       dwarf_get_units(dwarf_.get(), each, &each, nullptr, nullptr, &unit, nullptr) == 0;) {
    Dwarf_Line* row = dwarf_haspc(&unit, address) == 1 ? dwarf_getsrc_die(&unit, address) : nullptr;
    const char* path = row != nullptr ? dwarf_linesrc(row, nullptr, nullptr) : nullptr;
    int line = 0;
    const SourceMap::File* file = path != nullptr ? sources_.find(path) : nullptr;
    if (file != nullptr && dwarf_lineno(row, &line) == 0) return file->lines_before + line;
  }
  return 0;
}

int SourceLines::calling_line() {
  const std::vector<int> lines = calling_lines(1);
  return lines.empty() ? 0 : lines[0];
}

std::vector<int> SourceLines::calling_lines(std::size_t most) {
  std::vector<int> lines;
  auto visit = [&](_Unwind_Context* frame) {
    // A return address lies just behind its call, but a signal stops at the instruction itself.
    int at_instruction = 0;
    const std::uintptr_t place = _Unwind_GetIPInfo(frame, &at_instruction);
    const auto [entry, fresh] = known_.try_emplace(place - (at_instruction != 0 ? 0 : 1));
    if (fresh) entry->second = line_at(entry->first - start_);
    if (entry->second != 0) lines.push_back(entry->second);
    return lines.size() < most ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* own) { return (*static_cast<decltype(visit)*>(own))(frame); }, &visit);
  return lines;
}

}  // namespace warpglass
