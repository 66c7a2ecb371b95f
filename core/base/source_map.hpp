// Source files laid end to end, so that one number tells a line of any of them.
#pragma once

#include <string>
#include <vector>

namespace warpglass {

struct SourceMap {
  struct File {
    std::string path;  // absolute, or else how the compilers' paths end
    int lines_before = 0;
  };

  SourceMap() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): most sources are one file
  SourceMap(std::string_view only_file) : files{{"/" + std::string(only_file)}} {}
  // NOLINTNEXTLINE(google-explicit-constructor)
  SourceMap(const char* only_file) : SourceMap(std::string_view(only_file)) {}

  std::vector<File> files;

  // Null for a file that is not the user's.
  [[nodiscard]] const File* find(std::string_view path) const;
  [[nodiscard]] const File& file_of(int line) const;

  struct Place {
    std::string file;  // its name; empty for the first
    int line;
  };
  [[nodiscard]] Place place_of(int line) const;
  // "12", or "tools.cuh:3"
  [[nodiscard]] std::string line_text(int line) const;
};

}  // namespace warpglass
