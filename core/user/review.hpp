#pragma once

#include "core/runner.hpp"
#include "core/user/user_kernel.hpp"

namespace warpglass {

struct Review {
  Findings findings;          // those that fail it first
  std::vector<Size> sizes{};  // that were tried
  std::vector<std::string> notes{};
  std::string prints{};
  // Of the largest picture, if the kernel is right.
  std::string device{};
  Method method = Method::emulated;
  double kernel_us = 0;

  [[nodiscard]] bool passes() const { return std::ranges::none_of(findings, &Finding::fails); }
};

// Judges a built kernel on noise, at sizes that are known to expose mistakes, and first at `extra_size`.
// The job gives the back end, the settings and the launch.
Review review(const BuiltKernel& built, Job job, std::optional<Size> extra_size, const Backends& backends,
              const Progress& progress);

}  // namespace warpglass
