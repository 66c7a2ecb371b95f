#include "core/base/timing.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace warpglass {

const char* method_name(Method method) {
  switch (method) {
    case Method::warm: return "warm";
    case Method::cold: return "cold";
    case Method::emulated: return "emulated";
  }
  return "";
}

double percentile(Samples samples, double share) {
  std::ranges::sort(samples);
  const double rank = share * static_cast<double>(samples.size() - 1);
  const double below = std::floor(rank);
  return std::lerp(samples[static_cast<std::size_t>(below)],
                   samples[static_cast<std::size_t>(std::ceil(rank))], rank - below);
}

Samples collect(const Effort& effort, const std::function<double()>& sample) {
  Samples samples;
  const double start = now_us();
  if (const double first = sample(); first > needs_no_warm_up_us) samples.push_back(first);
  while (samples.size() < effort.least ||
         (samples.size() < effort.most && now_us() - start < effort.budget_us)) {
    samples.push_back(sample());
  }
  return samples;
}

double now_us() {
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

double clock_us(const std::function<void()>& action) {
  const double start = now_us();
  action();
  return now_us() - start;
}

}  // namespace warpglass
