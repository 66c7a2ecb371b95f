// Libraries that are loaded by name. They stay loaded. Each function gives null if it fails.
#pragma once

#include <string>

namespace warpglass {

// With `global`, find_function() finds its functions with no library given.
void* open_library(const std::string& file, bool global = false);
// Leaves no file behind.
void* open_library_in_memory(std::string_view bytes);
void* find_function(void* library, const char* name);
// Why the last of these failed.
std::string library_error();

// A C++ symbol as the source writes it. Any other comes back as it is.
std::string demangled(std::string_view symbol);

}  // namespace warpglass
