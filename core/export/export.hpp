#pragma once

#include "core/user/review.hpp"

namespace warpglass {

// One page that needs no other file. `review` is that of a user's kernel, or null.
std::string html_report(const Result& result, const std::string& picture_name, const Review* review);

// One .cu file with a main(), for nvcc alone. Fails for what is not a built-in CUDA kernel.
std::string standalone_program(const Plan& plan);

void check_result_export_name(const std::string& path);
// As a report or a program, by the name's ending. A failure names the file and the cause.
void export_result(const Result& result, const std::string& picture_name, const Review* review,
                   const std::string& path);

}  // namespace warpglass
