#pragma once

#include "core/model/plan.hpp"

namespace warpglass {

enum class Origin : std::uint8_t {
  gpu,
  cpu,
  emulated,   // CPU times of the emulator
  simulated,  // no measurement: a model of the device
};

// What a kept measurement is of, and where and when it was made. It outlives the plan and the process.
struct Setup {
  std::string op;
  std::string variant;
  std::string backend;
  Settings settings;
  LaunchRequest launch;  // with the block filled in
  Size size;
  std::string picture;  // its name
  Origin origin = Origin::gpu;
  std::string device;
  std::string date;
  std::string source{};   // of a user's kernel
  std::string arrays{};   // the files that gave its inputs
  bool recorded = false;  // read from a file, not made by this process

  [[nodiscard]] bool same_kernel(const Setup& other) const {
    return op == other.op && variant == other.variant && settings == other.settings &&
           source == other.source && picture == other.picture && arrays == other.arrays;
  }
  [[nodiscard]] bool same_launch(const Setup& other) const {
    return same_kernel(other) && launch == other.launch && size == other.size;
  }
  // "gray textbook, 16 x 16, 1920 x 1080"
  [[nodiscard]] std::string title() const;
  // "Recorded on NVIDIA H100, 2026-01-31", "Simulated for Tesla T4", and so on.
  [[nodiscard]] std::string label() const;
};

Setup setup_of(const Plan& plan, std::string picture_name = {});

}  // namespace warpglass
