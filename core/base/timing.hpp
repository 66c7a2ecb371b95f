#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace warpglass {

enum class Method : std::uint8_t {
  warm,      // the same buffers every time, so a small picture stays in the cache
  cold,      // the cache holds none of the picture
  emulated,  // the clock around the emulator: a CPU time, whatever the kernel
};

const char* method_name(Method method);

// Durations in microseconds.
using Samples = std::vector<double>;

// Interpolates between ranks. The samples must not be empty.
double percentile(Samples samples, double share);
inline double median(const Samples& samples) { return percentile(samples, 0.5); }

// Half the way from the 10th to the 90th percentile.
inline double half_spread(const Samples& samples) {
  return (percentile(samples, 0.9) - percentile(samples, 0.1)) / 2;
}

// How long to keep sampling: until `most`, or past `least` once the budget is spent.
struct Effort {
  std::size_t least = 3;
  std::size_t most = 100;
  double budget_us = 300'000;

  static Effort exactly(std::size_t count) { return {count, count, 0}; }
};

// A run this long is not repeated, because start-up costs are a negligible part of it.
inline constexpr double needs_no_warm_up_us = 500'000;

// Calls `sample` for as long as the effort allows, after a warm-up that is not counted.
Samples collect(const Effort& effort, const std::function<double()>& sample);

// Microseconds on a steady clock.
double now_us();
double clock_us(const std::function<void()>& action);

}  // namespace warpglass
