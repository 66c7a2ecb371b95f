#pragma once

#include "core/run/grading/cells.hpp"
#include "core/run/grading/review.hpp"

namespace warpglass {

struct GradedCase {
  Grade grade = Grade::unchecked;
  Findings findings{};
  std::vector<double> counts{};  // in the order of Count; empty if it did not run
  BufferSet outputs{};           // likewise
  Pixel poison{};
  std::optional<WrongCell> first_wrong{};
};

struct Grading {
  Review review;  // each kind of fault once
  std::vector<GradedCase> cases{};
  double score = 0;
};

// A submission that was not built fails every case, or leaves it unchecked.
Grading grade_submission(const BuiltKernel& built, const Exercise& exercise, bool on_gpu,
                         const Services& services, const Progress& progress);

}  // namespace warpglass
