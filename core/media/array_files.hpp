// Arrays in and out. A failure names the file and the cause.
#pragma once

#include "core/model/operation.hpp"

namespace warpglass {

struct OpenedArray {
  InputArray array;
  std::string note{};  // says so if numbers were rounded
};

// By its ending.
bool is_array_name(const std::string& path);
// As the operation's input of that name.
OpenedArray open_array(const std::string& path, const Operation& operation, const std::string& name);

void check_array_name(const std::string& path);
// Fails unless the operation's output can be saved under this name.
void check_output_name(const std::string& path, const Operation& operation);
// Cells that hold `poison` were never written. They are saved as NaN, or as zero if they are whole numbers.
void save_array(const Buffer& buffer, Pixel poison, const std::string& path);

}  // namespace warpglass
