// A whole program's own files, whose lines are counted as if they were one.
#pragma once

#include "cuda/compiler/toolchain.hpp"

namespace warpglass::user {

// Adds a file to the build's `sources` and `all_text`, with the headers that it includes from its own
// folders.
void add_own_file(Build& build, const std::string& path, const std::string& text,
                  const std::string& main_folder);

// A compiler's log, with every place in the program's files given as one in `file_alias`.
std::string with_one_file(std::string_view log, const SourceMap& sources);

// These go back to the files' own lines, and name any file but the first.
std::string localised(std::string_view message, const SourceMap& sources);
void localise(int& line, std::string& file, const SourceMap& sources);
void localise(Findings& findings, const SourceMap& sources);

}  // namespace warpglass::user
