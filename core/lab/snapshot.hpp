#pragma once

#include "core/lab/readings.hpp"
#include "core/lab/studies.hpp"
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

// A Lab's state, as panels read it.
struct Snapshot {
  Picture picture;
  PlanPtr plan;
  Readings readings;
  Studies studies;
  std::vector<BackendInfo> backends;
  std::optional<Notice> notice;
  std::optional<Offer> offer;
  std::optional<Activity> activity;
  // What ended this process's use of the GPU. Only a restart brings it back.
  std::optional<std::string> device_fault;
  Extras extras;
  bool paused = false;
  // How far the study that is being worked out has come; negative when unknown.
  float study_progress = -1;
  int labs_opened = 0;

  void notify(bool is_error, std::string text) { notice = {is_error, std::move(text), now_us()}; }

  // The result of the current plan, or null while it is being computed.
  [[nodiscard]] const Result* result() const {
    return readings.result && readings.result->plan == plan ? readings.result.get() : nullptr;
  }
  // The output on show: the current plan's, or the one before while that is being computed.
  [[nodiscard]] const Result* shown() const {
    return readings.result && readings.result->output ? readings.result.get() : nullptr;
  }
};

}  // namespace warpglass
