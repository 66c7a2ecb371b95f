// The kernels that a user can start from.
#pragma once

#include "core/model/operation.hpp"

namespace warpglass {

// As CUDA C++ writes it.
const char* element_name(ElementType element);
// What follows a lone kernel's name: "(const uchar4* in, ...)".
std::string kernel_parameters(const Operation& operation);
std::string starter_kernel(const Operation& operation);

struct Example {
  std::string name;
  std::string summary;
  std::string_view text;
};

const std::vector<Example>& filter_examples();
const std::vector<Example>& program_examples();
const Example& find_filter_example(std::string_view name);

}  // namespace warpglass
