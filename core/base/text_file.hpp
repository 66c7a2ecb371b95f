// The small text files that people may edit: lessons, their figures, and settings.
#pragma once

#include <string>
#include <vector>

namespace warpglass {

struct TextLine {
  int number = 0;
  std::string text;  // printable, with spaces for tabs and none at its end
};

// A failure gives the cause alone.
std::string read_text_file(const std::string& path);

// The lines that follow "warpglass KIND VERSION", in UTF-8 with any line ends. A failure has the line and
// the cause; for a version above `newest` that is Cause::unavailable.
std::vector<TextLine> lines_after_version(std::string_view bytes, std::string_view kind, int newest,
                                          int* found = nullptr);

}  // namespace warpglass
