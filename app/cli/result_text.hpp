#pragma once

#include "core/result.hpp"

namespace warpglass::cli {

// "gray textbook, 1920 x 1080, on NVIDIA H100"; without the variant if `with_variant` is false.
std::string job_title(const Plan& plan, bool with_variant);

void print_result(const Result& result);

}  // namespace warpglass::cli
