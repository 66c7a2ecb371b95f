// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/softmax/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include <cmath>

#include "cpu/baseline.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void softmax_row(const float* x, float* out, std::size_t count) {
  const hn::ScalableTag<float> floats;
  const std::size_t lanes = hn::Lanes(floats);
  const std::size_t whole = count / lanes * lanes;
  auto most = hn::Set(floats, x[0]);
  for (std::size_t i = 0; i < whole; i += lanes) most = hn::Max(most, hn::LoadU(floats, x + i));
  float largest = hn::GetLane(hn::MaxOfLanes(floats, most));
  for (std::size_t i = whole; i < count; ++i) largest = std::max(largest, x[i]);

  auto sums = hn::Zero(floats);
  for (std::size_t i = 0; i < whole; i += lanes) {
    const auto below = hn::Sub(hn::LoadU(floats, x + i), hn::Set(floats, largest));
    // Highway's Exp would turn a NaN into zero.
    const auto power = hn::IfThenElse(hn::Eq(below, below), hn::Exp(floats, below), below);
    hn::StoreU(power, floats, out + i);
    sums = hn::Add(sums, power);
  }
  float sum = hn::GetLane(hn::SumOfLanes(floats, sums));
  for (std::size_t i = whole; i < count; ++i) sum += out[i] = std::exp(x[i] - largest);
  const float scale = 1 / sum;
  for (std::size_t i = 0; i < count; ++i) out[i] *= scale;
}

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(softmax_row);

void softmax(Launcher& /*host*/, const Work& work) {
  parallel_rows(work.height, work.width, [&](int first, int last) {
    for (int row = first; row < last; ++row) {
      const std::size_t start = Size{work.width, row}.pixels();
      HWY_DYNAMIC_DISPATCH(softmax_row)(static_cast<const float*>(work.input) + start,
                                        static_cast<float*>(work.output) + start,
                                        static_cast<std::size_t>(work.width));
    }
  });
}

const bool registered =
    register_simd(WARPGLASS_THIS_FILE, "A vector exp, with the rows shared among all cores.", softmax);

}  // namespace
}  // namespace warpglass
#endif
