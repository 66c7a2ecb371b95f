#pragma once

#include "core/model/user_kernel.hpp"
#include "core/run/runner.hpp"

namespace warpglass {

enum class Grade : std::uint8_t { pass, fail, unchecked };

const char* grade_name(Grade grade);

struct Review {
  Findings findings;                    // those that fail it first
  std::vector<Size> sizes{};            // that were tried
  std::vector<std::string> pictures{};  // the same, by name
  bool complete = false;                // every picture was tried
  std::vector<std::string> notes{};
  std::string binding{};
  std::string prints{};
  // Of the largest picture, if the kernel is right.
  std::string device{};
  Method method = Method::emulated;
  double kernel_us = 0;

  [[nodiscard]] Grade grade() const;
  // Why the grade is `unchecked`; empty if it is not.
  [[nodiscard]] std::string cause() const;
};

// A course file computes gray, whatever is asked of it. For any other `op`, this makes it a failed build.
BuiltKernel require_operation(BuiltKernel built, std::string_view op);

struct CaseReview {
  Review review;
  Diagnosis diagnosis;
  std::optional<Result> result;  // nothing if it could not be run
};

// Judges a submission on one case of its exercise, counted from 1.
CaseReview review_case(const BuiltKernel& built, const std::string& backend, std::size_t number,
                       const Services& services, const std::stop_token& stop);

// Judges a built kernel on pictures and sizes that are known to expose mistakes, and first at `extra_size`.
// The job gives the back end, the settings and the launch. Other values are tried too, except for the
// settings that are named in `fixed`.
Review review(const BuiltKernel& built, RunRequest job, std::optional<Size> extra_size, const Settings& fixed,
              const Services& services, const Progress& progress);

}  // namespace warpglass
