// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/pi/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <atomic>

#include "core/base/parallel.hpp"
#include "cpu/baseline.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

double strips(std::size_t first, std::size_t last, double n) {
  const hn::ScalableTag<double> d;
  auto sums = hn::Zero(d);
  for (; first + hn::Lanes(d) <= last; first += hn::Lanes(d)) {
    const auto x = hn::Mul(hn::Iota(d, static_cast<double>(first) + .5), hn::Set(d, 1 / n));
    sums = hn::Add(sums, hn::Div(hn::Set(d, 4), hn::MulAdd(x, x, hn::Set(d, 1))));
  }
  double sum = hn::GetLane(hn::SumOfLanes(d, sums));
  for (; first < last; ++first) {
    const double x = (static_cast<double>(first) + .5) / n;
    sum += 4 / (1 + x * x);
  }
  return sum;
}

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(strips);

void pi(Launcher& /*host*/, const Work& work) {
  const double n = work.setting("n");
  std::atomic<double> sum{0};
  parallel_for(static_cast<std::size_t>(n), 1U << 16U, [&](std::size_t first, std::size_t last) {
    sum += HWY_DYNAMIC_DISPATCH(strips)(first, last, n);
  });
  *static_cast<double*>(work.output) = sum / n;
}

const bool registered =
    register_simd(WARPGLASS_THIS_FILE, "Every core adds up its own strips, in vectors.", pi);

}  // namespace
}  // namespace warpglass
#endif
