// What each compiler is given: the user's file, between the lab's own lines, and the headers that it may
// lack.
#pragma once

#include "cuda/compiler/reading.hpp"

namespace warpglass::user {

// What the compilers call the user's file in their messages.
inline constexpr std::string_view file_alias = "kernel.cu";
inline constexpr std::string_view stand_in_library = "libwarpglass_cudart.so";

enum class Compiler : std::uint8_t { nvrtc, nvcc, clang };

// The text keeps its line numbers. A file with host code is not changed, but for the probes of a replay on a
// GPU.
std::string source_for(Compiler compiler, std::string_view text, const Reading& reading, bool probed = false);
std::string source_for_preprocessor(std::string_view text);
// The user's file from the preprocessor's output, without what it includes.
std::string own_lines_of(std::string_view preprocessed);

// The course's headers, and empty ones for those that are of no use here, by the paths that the text
// includes. NVRTC's also serve the preprocessor.
std::vector<IncludedFile> supplied_headers(Compiler compiler, std::string_view text);
std::vector<std::string_view> included_names(std::string_view text);

}  // namespace warpglass::user
