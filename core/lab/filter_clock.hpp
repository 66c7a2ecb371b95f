#pragma once

#include "core/lab/request_controller.hpp"

namespace warpglass {

// The seconds that a moving filter gets. They run on from its plan's time. When they stop, the plan takes the
// time of the frame on show, so that every view is about that picture.
class FilterClock {
 public:
  FilterClock(const Snapshot& state, RequestController& requests) : state_(&state), requests_(&requests) {}

  void update();
  // Nothing while it stands still.
  [[nodiscard]] std::optional<double> seconds() const;

 private:
  const Snapshot* state_;
  RequestController* requests_;
  std::optional<double> zero_us_;
};

}  // namespace warpglass
