// A job's time on a GPU, from its counted work and a model of the hardware.
#pragma once

#include <span>

#include "core/model/gpu_model.hpp"
#include "core/model/launch_analyzer.hpp"
#include "core/model/launcher.hpp"

namespace warpglass {

// What a launch can be held up by.
enum class Limit : std::uint8_t {
  memory,
  l2_cache,
  l1_cache,
  instructions,
  special_functions,
  doubles,
  atomics,
  latency,
  block_starts,
  launch,
};

constexpr auto names_of(Limit /*tag*/) {
  return std::array{"memory",  "l2-cache", "l1-cache", "instructions", "special-functions",
                    "doubles", "atomics",  "latency",  "block-starts", "launch"};
}

inline const char* limit_name(Limit limit) { return names_of(limit)[static_cast<std::size_t>(limit)]; }

// The time that one limit alone would allow.
struct LimitTime {
  Limit limit = Limit::memory;
  double us = 0;
};

struct Estimate {
  std::string gpu{};
  bool is_checked = false;         // against that GPU's own times
  double us = 0;                   // of a cold run; zero where there is no estimate
  std::vector<LimitTime> terms{};  // the largest first
  std::string cause{};             // why the largest is

  // "Estimate for H100 SXM", and whether it is unchecked.
  [[nodiscard]] std::string label() const;
};

// `useful_bytes` is what any kernel for the job would have to move.
Estimate estimate_launches(std::span<const Launch> launches, const Profile& profile, const GpuModel& gpu,
                           double useful_bytes);

std::string estimate_label(const GpuModel& gpu);
// "≈ 35 µs". It has two digits, since a third would claim too much.
std::string estimate_text(double microseconds);

}  // namespace warpglass
