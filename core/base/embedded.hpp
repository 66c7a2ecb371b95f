#pragma once

#include <string>
#include <vector>

namespace warpglass {

// A file built into the program, by its path in the project. Empty if there is none.
std::string_view embedded_file(std::string_view path);

// The files in a folder, such as "assets/recordings/", in order and without the folder.
std::vector<std::string> embedded_names(std::string_view folder);

// Called by the sources that cmake/embed.cmake writes.
bool register_embedded_file(const char* path, const char* begin, const char* end) noexcept;

}  // namespace warpglass
