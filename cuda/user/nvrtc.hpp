#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cuda/toolkit/toolkit.hpp"

namespace warpglass::user {

struct Compiled {
  std::string code;  // empty after a failure
  std::string log;
  std::string entry{};  // the kernel's mangled name, from NVRTC

  [[nodiscard]] bool ok() const { return !code.empty(); }
};

// A cubin. Nothing if NVRTC is not installed.
std::optional<Compiled> compile_with_nvrtc(const Toolkit& toolkit, const std::string& text,
                                           const std::string& kernel, int architecture,
                                           std::vector<std::string> options);

}  // namespace warpglass::user
