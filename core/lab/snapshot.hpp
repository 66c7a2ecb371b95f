#pragma once

#include "core/lab/lectern.hpp"
#include "core/lab/readings.hpp"
#include "core/lab/studies.hpp"
#include "core/lab/workshop.hpp"
#include "core/pictures/picture.hpp"

namespace warpglass {

struct Notice {
  bool is_error = false;
  std::string text;
  double since_us = 0;
};

struct Activity {
  std::string text;
  float progress = -1;  // negative when unknown
};

// A picture that is too large to work on, and the size that would do.
struct Offer {
  Picture picture;
  Size size;
  std::string reason;
};

// Made once, when a kernel has been built with no CUDA compiler.
struct CompilerOffer {
  enum class State : std::uint8_t { not_needed, open, downloading, answered };
  State state = State::not_needed;
  std::string progress{};
};

// A Lab's state, as panels read it.
struct Snapshot {
  Picture picture;
  PlanPtr plan;
  Readings readings;
  Studies studies;
  Workshop workshop;
  Lectern lectern;
  std::vector<BackendInfo> backends;
  std::optional<Notice> notice;
  std::optional<Offer> offer;
  CompilerOffer compiler_offer;
  std::optional<Activity> activity;
  // What ended this process's use of the GPU. Only a restart brings it back.
  std::optional<std::string> device_fault;
  Extras extras;
  bool paused = false;
  // How far the study that is being worked out has come; negative when unknown.
  float study_progress = -1;
  int labs_opened = 0;
  int failed_saves = 0;

  [[nodiscard]] bool repeats() const { return !paused && !extras.resting; }
  void notify(bool is_error, std::string text) { notice = {is_error, std::move(text), now_us()}; }

  // The result of the current plan, or null while it is being computed.
  [[nodiscard]] const Result* result() const {
    return readings.result && readings.result->plan == plan ? readings.result.get() : nullptr;
  }
  // The output on show: the current plan's, or the one before while that is being computed. If a user's
  // kernel fails, the last good one stays.
  [[nodiscard]] const Result* shown() const {
    if (readings.result && readings.result->output) return readings.result.get();
    return plan->variant->isolated ? readings.last_good.get() : nullptr;
  }
  [[nodiscard]] bool shown_is_stale() const {
    return shown() != nullptr &&
           (shown() != readings.result.get() || (workshop.build_failed && plan->variant->isolated));
  }
  // The current plan's launches, or for a user's kernel the last that it made.
  [[nodiscard]] const std::vector<Pass>& passes() const {
    return plan->variant->isolated && readings.result && readings.result->plan->variant == plan->variant
               ? readings.result->passes
               : plan->passes;
  }
  [[nodiscard]] Setup setup() const { return setup_of(*plan, picture.name()); }
  // The emulator's times say nothing about a GPU, so a recording of one stands in for them.
  [[nodiscard]] RecordedLadder ladder_for_emulator() const {
    return plan->job.backend == "emulator" ? recorded_ladder(studies.notebook.pins, setup())
                                           : RecordedLadder{};
  }
};

}  // namespace warpglass
