// A user's file as each compiler is to see it. Its lines keep their numbers.
#pragma once

#include "cuda/user/reading.hpp"

namespace warpglass::user {

// What the compilers call the user's file in their messages.
inline constexpr std::string_view file_alias = "kernel.cu";

std::string for_preprocessor(std::string_view text);
// The user's file from the preprocessor's output, without what it includes.
std::string own_lines_of(std::string_view preprocessed);
std::string for_emulator(std::string_view text, const Reading& reading);
std::string for_nvcc(std::string_view text, const Reading& reading, bool probed);
std::string for_nvrtc(std::string_view text, bool probed);

// kernel<<<grid, block>>>(arguments), however it is spaced, as a call that g++ can read.
std::string rewrite_launches(std::string_view text);

}  // namespace warpglass::user
