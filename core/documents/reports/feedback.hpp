// What a student gets back.
#pragma once

#include "core/run/grading/grading.hpp"

namespace warpglass {

// `source` may be empty.
std::string feedback_page(const Exercise& exercise, const Grading& grading, const std::string& file,
                          std::string_view source);
// Gradescope's results.json. Where something is unchecked, it says that the score is not final.
std::string gradescope_results(const Exercise& exercise, const Grading& grading);

}  // namespace warpglass
