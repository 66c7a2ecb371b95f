#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

struct Dwarf;

namespace warpglass {

// Which line of one source file a loaded library is running, from the library's debug information.
class SourceLines {
 public:
  // `library` is from open_library_in_memory(), and the file's path ends in `file`.
  SourceLines(void* library, std::string file);

  // Of the innermost call on this thread's stack that comes from the file; zero if none does.
  int calling_line();

 private:
  [[nodiscard]] int line_at(std::uintptr_t address) const;

  std::string file_;
  std::uintptr_t start_ = 0;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
  std::map<const void*, int> known_;
};

}  // namespace warpglass
