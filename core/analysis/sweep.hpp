#pragma once

#include "core/analysis/setup.hpp"
#include "core/run/runner.hpp"

namespace warpglass {

struct SweepPoint {
  enum class State : std::uint8_t { waiting, right, wrong, refused };

  Dim3 block;
  std::optional<Dim3> grid{};  // set for a point on the curve of grid sizes
  State state = State::waiting;
  double median_us = 0;
  double spread_us = 0;
  std::string note{};  // why it is wrong or refused
  double estimated_us = 0;
};

struct Sweep {
  Setup setup;
  std::vector<SweepPoint> points;  // the block shapes, and then the grid sizes
  // Set if the points are ranked by an estimate, since the emulator's own times say nothing about a GPU.
  std::string estimate_label{};

  [[nodiscard]] bool is_estimated() const { return !estimate_label.empty(); }
  [[nodiscard]] double time_of(const SweepPoint& point) const {
    return is_estimated() ? point.estimated_us : point.median_us;
  }
  [[nodiscard]] const char* tie_words() const {
    return is_estimated() ? "a tie, within 5%" : "a tie, within the noise";
  }
  [[nodiscard]] std::string time_text(const SweepPoint& point) const;

  // The fastest right one among the block shapes, or among the grid sizes; null if there is none.
  [[nodiscard]] const SweepPoint* best(bool of_grids = false) const;
  // Whether the point is right, and no further from the best of its kind than their noise.
  [[nodiscard]] bool ties(const SweepPoint& point) const;
  [[nodiscard]] std::size_t done() const;
  [[nodiscard]] LaunchRequest launch_of(const SweepPoint& point) const;
};

// Every shape that the kernel is written for, in powers of two where those are enough, all waiting.
Sweep start_sweep(const Plan& plan);

// Checks and times one point. With no GPU, it is also estimated for the model.
TimedResult measure_point(Sweep& sweep, std::size_t index, const Plan& plan, Runner& runner,
                          const Effort& effort, const GpuModel* model, const std::stop_token& stop);

inline constexpr Effort sweep_effort{.least = 3, .most = 21, .budget_us = 12'000};

}  // namespace warpglass
