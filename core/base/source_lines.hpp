#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "core/base/source_map.hpp"

struct Dwarf;

namespace warpglass {

// Which line of the user's source a loaded library is running, from the library's debug information.
class SourceLines {
 public:
  // `library` is from open_library_in_memory().
  SourceLines(void* library, SourceMap sources);

  // Of the innermost call on this thread's stack that comes from the file; zero if none does.
  int calling_line();
  // Of all such calls, the innermost first.
  std::vector<int> calling_lines(std::size_t most);

 private:
  [[nodiscard]] int line_at(std::uintptr_t address) const;

  SourceMap sources_;
  std::uintptr_t start_ = 0;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
  std::map<std::uintptr_t, int> known_;
};

}  // namespace warpglass
