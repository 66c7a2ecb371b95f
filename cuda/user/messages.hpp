// Compilers' messages as findings.
#pragma once

#include "core/model/finding.hpp"

namespace warpglass::user {

// From the log of g++, nvcc or NVRTC, which has failed on `text`. Never empty.
Findings compile_errors(std::string_view log, std::string_view text);

// The line of the log which shows that the computer or its toolkit is at fault; empty if none does.
std::string_view sign_of_broken_toolchain(std::string_view log);
// Whether the error is that a header of NVIDIA's is not installed.
bool lacks_cuda_header(const Finding& error);
// A log's first error, or else its first line.
std::string summary_of_log(std::string_view log);

// Where no CUDA compiler can say so: those of g++'s errors that are surely the user's.
Findings certain_errors(const Findings& errors, std::string_view text);

// What became of a file that the emulator cannot build.
enum class Fallback : std::uint8_t { runs_on_gpu, compiles_as_cuda, none };

Finding emulator_gap(const Finding& error, std::string_view text, Fallback fallback);

}  // namespace warpglass::user
