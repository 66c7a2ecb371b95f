// Compilers' messages as findings.
#pragma once

#include "core/model/finding.hpp"
#include "core/model/workspace.hpp"

namespace warpglass::user {

// From the log of nvcc, NVRTC or clang, which has failed on `text`. Never empty.
Findings compile_errors(std::string_view log, std::string_view text);

// The line of the log which shows that the computer or its toolkit is at fault; empty if none does.
std::string_view sign_of_broken_toolchain(std::string_view log);
// Whether the error is that a header of NVIDIA's is not installed.
bool lacks_cuda_header(const Finding& error);
// A log's first error, or else its first line.
std::string summary_of_log(std::string_view log);

[[noreturn]] void fail_as_broken(std::string_view tool, std::string_view evidence);

// Where no CUDA compiler can say so: those of clang's errors that are surely the user's.
Findings certain_errors(const Findings& errors);
// For one that is not.
Finding missing_without_toolkit(const Finding& error);

Finding too_much_memory(bool shared, std::size_t bytes, std::size_t most, std::string_view text);
Finding never_defined(std::string_view function, int line);
// From the linker's log: a function of the user's that nothing defines, or else one that the stand-in runtime
// lacks.
std::optional<Finding> missing_function(std::string_view log);

// From the warnings of the debug build.
std::vector<SourceFlaw> source_flaws_in(std::string_view log);

}  // namespace warpglass::user
