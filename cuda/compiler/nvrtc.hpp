#pragma once

#include <string>
#include <vector>

#include "cuda/toolkit/toolkit.hpp"

namespace warpglass::user {

struct Compiled {
  std::string ptx;  // empty after a failure
  std::string log;
  std::string binary{};  // a cubin, or an object file with the host code

  [[nodiscard]] bool ok() const { return !ptx.empty(); }
};

// A child process builds one file with one toolkit. Returns whether NVRTC is installed.
bool load_nvrtc(const Toolkit& toolkit);
// `kernel` is kept even if it is static. Any thread may call this.
Compiled compile_with_nvrtc(const std::string& text, const std::string& kernel,
                            const std::vector<std::string>& options);

}  // namespace warpglass::user
