// NumPy's .npy files. Failures give the cause alone.
#pragma once

#include "core/base/files.hpp"
#include "core/model/input_array.hpp"

namespace warpglass {

bool is_npy(std::string_view bytes);
// In the wanted type, row by row. `rounded` is set if that has changed a number.
InputArray decode_npy(std::string_view bytes, ElementType wanted, const std::vector<std::string>& axes,
                      bool& rounded);
void write_npy_header(const BufferType& type, OutputFile& file);

}  // namespace warpglass
