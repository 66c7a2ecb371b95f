// The kernels that a user can start from.
#pragma once

#include "core/model/operation.hpp"

namespace warpglass {

// As CUDA C++ writes it.
const char* element_name(ElementType element);
// Of an array operation, in the order of a lone kernel's parameters.
std::vector<const BufferDeclaration*> inputs_in_kernel_order(const Operation& operation);
std::vector<std::string> kernel_lengths(const Operation& operation);
// What follows a lone kernel's name: "(const uchar4* in, ...)".
std::string kernel_parameters(const Operation& operation);
std::string starter_kernel(const Operation& operation);

// "def NAME(src, dst)"
std::string numba_heading(const Operation& operation);
std::string numba_starter(const Operation& operation);

struct Example {
  std::string name;
  std::string summary;
  std::string_view text;
};

const std::vector<Example>& filter_examples();
const std::vector<Example>& program_examples();
const Example& find_filter_example(std::string_view name);

}  // namespace warpglass
