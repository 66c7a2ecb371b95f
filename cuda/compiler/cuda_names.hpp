// What is known of CUDA's names without a CUDA compiler to ask.
#pragma once

#include <string_view>

namespace warpglass::user {

// Whether it is, or could well be, one of CUDA's functions or types.
bool may_be_cuda(std::string_view name);
bool is_cuda_header(std::string_view name);

// The common CUDA name of which this is a misspelling; empty if there is none.
std::string_view correct_spelling(std::string_view name);

}  // namespace warpglass::user
