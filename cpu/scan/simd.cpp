// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/scan/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <numeric>
#include <vector>

#include "cpu/baseline.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Kogge-Stone within a vector of four.
void scan_from(std::uint32_t before, const std::uint32_t* x, std::uint32_t* out, std::size_t count) {
  std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::Full128<std::uint32_t> four;
  auto carry = hn::Set(four, before);
  for (; i + 4 <= count; i += 4) {
    auto sums = hn::LoadU(four, x + i);
    sums = hn::Add(sums, hn::ShiftLeftLanes<1>(four, sums));
    sums = hn::Add(sums, hn::ShiftLeftLanes<2>(four, sums));
    hn::StoreU(hn::Add(sums, carry), four, out + i);
    carry = hn::Add(carry, hn::Broadcast<3>(sums));
  }
  before = hn::GetLane(carry);
#endif
  for (; i < count; ++i) out[i] = before += x[i];
}

std::uint32_t total_of(const std::uint32_t* x, std::size_t count) {
  return std::accumulate(x, x + count, 0U);
}

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(scan_from);
HWY_EXPORT(total_of);

void scan(Launcher& /*host*/, const Work& work) {
  const auto* x = static_cast<const std::uint32_t*>(work.input);
  const std::size_t count = work.size().pixels();
  std::vector<std::uint32_t> totals(count / numbers_in_piece + 1);
  parallel_for(count, numbers_in_piece, [&](std::size_t first, std::size_t last) {
    totals[first / numbers_in_piece] = HWY_DYNAMIC_DISPATCH(total_of)(x + first, last - first);
  });
  std::exclusive_scan(totals.begin(), totals.end(), totals.begin(), 0U);
  parallel_for(count, numbers_in_piece, [&](std::size_t first, std::size_t last) {
    HWY_DYNAMIC_DISPATCH(scan_from)(totals[first / numbers_in_piece], x + first,
                                    static_cast<std::uint32_t*>(work.output) + first, last - first);
  });
}

const bool registered =
    register_simd(WARPGLASS_THIS_FILE, "All cores add up their pieces, and then scan them in vectors.", scan);

}  // namespace
}  // namespace warpglass
#endif
