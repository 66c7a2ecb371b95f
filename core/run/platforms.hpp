#pragma once

#include "core/model/plan.hpp"

namespace warpglass {

// One way of putting an operation on a GPU.
struct Platform {
  const char* name;
  const char* vocabulary;
  std::string backend;
  const Variant* variant;  // null if the operation has none there
};

// CUDA, a library call, OpenACC, OpenCL and GLSL. CUDA's is on the emulator where there is no GPU.
std::vector<Platform> platforms_of(std::string_view op, const std::vector<BackendInfo>& services);

// Those that are neither blank nor only a comment.
int lines_of_code(std::string_view source);

}  // namespace warpglass
