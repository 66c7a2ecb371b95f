#pragma once

#include "core/base/worker.hpp"
#include "core/lab/request_controller.hpp"

namespace warpglass {

// Runs a chain on the still picture: first for the selected stage's input, and later for every stage's
// verdict and time.
class ChainController {
 public:
  ChainController(const Services& services, const Snapshot& state, ChainReadings& readings, Notices& notices,
                  RequestController& requests, std::function<void()> wake)
      : services_(&services),
        state_(&state),
        readings_(&readings),
        notices_(&notices),
        requests_(&requests),
        worker_(std::move(wake)) {}

  bool update();
  [[nodiscard]] bool lacks_input() const;
  [[nodiscard]] bool lacks_readings() const;
  [[nodiscard]] bool uses_backends() const { return worker_.busy(); }
  void start();

 private:
  [[nodiscard]] Chain earlier_stages() const;
  Worker::Task compute_input();
  Worker::Task measure();

  const Services* services_;
  const Snapshot* state_;
  ChainReadings* readings_;
  Notices* notices_;
  RequestController* requests_;
  // What the selected stage's input was made from.
  Chain input_is_after_;
  Image input_is_of_;
  Worker worker_;
};

}  // namespace warpglass
