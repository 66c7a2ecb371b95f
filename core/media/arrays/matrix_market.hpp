// Matrix Market files. Failures give the cause alone.
#pragma once

#include "core/model/input_array.hpp"

namespace warpglass {

bool is_matrix_market(std::string_view text);
// With both halves of a symmetric matrix, each row's entries in order, and repeated entries added up.
// `rounded` is set if a value is no float.
InputArray decode_matrix_market(std::string_view text, bool& rounded);

}  // namespace warpglass
