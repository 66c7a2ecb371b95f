#pragma once

#include <string_view>

namespace warpglass {

// A file built into the program, by its path in the project. Empty if there is none.
std::string_view embedded_file(std::string_view path);

// Called by the sources that cmake/embed.cmake writes.
bool register_embedded_file(const char* path, const char* begin, const char* end) noexcept;

}  // namespace warpglass
