// Compilers' messages as findings.
#pragma once

#include "core/user/finding.hpp"

namespace warpglass::user {

// From the log of g++, nvcc or NVRTC, which has failed. Never empty.
Findings compile_errors(std::string_view log);

// Where no CUDA compiler can say so: whether g++'s first error is about a part of CUDA that the emulator
// lacks.
bool blames_emulator(const Finding& error, std::string_view text);

Finding unchecked(const Finding& error, std::string_view text, bool ran_on_gpu);

}  // namespace warpglass::user
