#pragma once

#include "core/model/plan.hpp"

namespace warpglass {

// One way of putting an operation on a GPU.
struct Platform {
  const char* name;
  const char* vocabulary;
  std::string backend;
  const Variant*
      variant;  // null if the operation has none there, or if it is a file that is built when it is wanted
  std::string_view file{};

  [[nodiscard]] bool exists() const { return variant != nullptr || !file.empty(); }
  [[nodiscard]] std::string_view source() const {
    return variant != nullptr ? variant->source(backend) : file;
  }
  [[nodiscard]] std::string_view lesson() const {
    return variant != nullptr ? variant->lesson(backend) : file.substr(2, file.find('\n') - 2);
  }
};

// CUDA, a library call, OpenACC, OpenCL, GLSL, and for gray also Python and Fortran. CUDA's is on the
// emulator where there is no GPU.
std::vector<Platform> platforms_of(std::string_view op, const std::vector<BackendInfo>& services);

// Those that are neither blank nor only a comment.
int lines_of_code(std::string_view source);

}  // namespace warpglass
