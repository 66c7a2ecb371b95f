// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/reduce/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <array>
#include <numeric>
#include <vector>

#include "cpu/baseline.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Four sums, so that no addition waits for the one before.
float sum_of(const float* x, std::size_t count) {
  const hn::ScalableTag<float> floats;
  const std::size_t lanes = hn::Lanes(floats);
  std::array sums{hn::Zero(floats), hn::Zero(floats), hn::Zero(floats), hn::Zero(floats)};
  std::size_t i = 0;
  for (; i + sums.size() * lanes <= count; i += sums.size() * lanes) {
    for (std::size_t j = 0; j < sums.size(); ++j)
      sums[j] = hn::Add(sums[j], hn::LoadU(floats, x + i + j * lanes));
  }
  const auto all = hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]));
  return std::accumulate(x + i, x + count, hn::GetLane(hn::SumOfLanes(floats, all)));
}

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(sum_of);

void reduce(Launcher& /*host*/, const Work& work) {
  std::vector<float> sums(work.size().pixels() / numbers_in_piece + 1);
  parallel_for(work.size().pixels(), numbers_in_piece, [&](std::size_t first, std::size_t last) {
    sums[first / numbers_in_piece] =
        HWY_DYNAMIC_DISPATCH(sum_of)(static_cast<const float*>(work.input) + first, last - first);
  });
  *static_cast<float*>(work.output) = static_cast<float>(std::accumulate(sums.begin(), sums.end(), 0.0));
}

const bool registered = register_simd(WARPGLASS_THIS_FILE, "Each core adds its pieces in vectors.", reduce);

}  // namespace
}  // namespace warpglass
#endif
