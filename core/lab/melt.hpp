// `heat`, running on: each frame takes further steps with the selected variant, from the frame before.
#pragma once

#include "core/lab/operation_display.hpp"
#include "core/run/planning.hpp"

namespace warpglass {

struct MeltFrame {
  BufferSet temperatures;
  ArrayView view;
  double steps = 0;
  double started_us = 0;
  double us_a_step = 0;

  [[nodiscard]] bool is_last() const;
};

// Without a frame before, it starts from the input. It blocks, and throws Failure.
MeltFrame melt_further(const ShownResult& checked, const MeltFrame* before, const Services& services,
                       const std::stop_token& stop);

}  // namespace warpglass
