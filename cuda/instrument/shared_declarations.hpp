#pragma once

#include <string>
#include <string_view>

namespace warpglass::emulator {

// Turns each `__shared__` variable, `extern` or not, into a reference to the emulator's own memory. The
// recorder then knows its name and bounds, and sees accesses that the compiler would take for safe.
std::string rewrite_shared_declarations(std::string_view source);

}  // namespace warpglass::emulator
