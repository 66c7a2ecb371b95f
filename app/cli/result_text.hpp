#pragma once

#include "core/run/result.hpp"
#include "cuda/toolkit/toolkit.hpp"

namespace warpglass::cli {

// "gray textbook, 1920 x 1080, on NVIDIA H100"; without the variant if `with_variant` is false.
std::string job_title(const Plan& plan, bool with_variant);

std::string compiler_text(const Toolkit& toolkit);
void print_result(const TimedResult& result);

}  // namespace warpglass::cli
