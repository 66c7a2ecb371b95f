#pragma once

#include <string>
#include <string_view>

namespace warpglass::emulator {

// Takes GCC's x86-64 assembly of a recording build, and puts a Site before each call made from `own_file`.
std::string mark_sites(std::string_view assembly, std::string_view own_file);

}  // namespace warpglass::emulator
