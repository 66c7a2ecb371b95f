#pragma once

#include "core/analysis/setup.hpp"
#include "core/run/chains/chain.hpp"

namespace warpglass {

struct Stage {
  RunRequest job;  // without a picture
  // A lab's own kernel, which is not run until the user has read it. Until then a built-in one stands in.
  std::optional<Setup> unread{};
};

// What the user has put together. The selected stage is the current plan's job.
struct ChainChoice {
  std::vector<Stage> stages{};
  std::size_t selected = 0;
  ChainSwitches switches{};

  [[nodiscard]] bool is_chain() const { return stages.size() > 1; }
  [[nodiscard]] Chain jobs() const {
    Chain all;
    for (const Stage& stage : stages) all.push_back(stage.job);
    return all;
  }
};

// The whole chain on the still picture.
struct ChainReadings {
  Chain chain{};
  Image picture{};
  ChainSwitches switches{};
  std::vector<bool> correct{};
  std::vector<double> kernel_us{};
  std::optional<Failure> failure{};
  // On a CUDA GPU, for each frame of many: the plain way, and with the switches.
  double plain_us = 0;
  double switched_us = 0;
};

}  // namespace warpglass
