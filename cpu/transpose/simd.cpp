// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/transpose/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <algorithm>

#include "cpu/baseline.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void turn_four_by_four(const std::uint32_t* in, std::size_t in_stride, std::uint32_t* out,
                       std::size_t out_stride) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < 16; ++i) out[i % 4 * out_stride + i / 4] = in[i / 4 * in_stride + i % 4];
#else
  const hn::Full128<std::uint32_t> four;
  const auto row = [&](std::size_t y) { return hn::LoadU(four, in + y * in_stride); };
  const auto store_pair = [&](std::size_t x, auto even_rows, auto odd_rows) {
    hn::StoreU(hn::InterleaveLower(four, even_rows, odd_rows), four, out + x * out_stride);
    hn::StoreU(hn::InterleaveUpper(four, even_rows, odd_rows), four, out + (x + 1) * out_stride);
  };
  store_pair(0, hn::InterleaveLower(four, row(0), row(2)), hn::InterleaveLower(four, row(1), row(3)));
  store_pair(2, hn::InterleaveUpper(four, row(0), row(2)), hn::InterleaveUpper(four, row(1), row(3)));
#endif
}

// A strip of input columns becomes a band of output rows.
void turn_strip(const Work& work, std::size_t left, std::size_t right) {
  const auto width = static_cast<std::size_t>(work.width);
  const auto height = static_cast<std::size_t>(work.height);
  const std::uint32_t* in = input_row(work, 0);
  std::uint32_t* out = output_row(work, 0);
  for (std::size_t y = 0; y < height; y += 4) {
    std::size_t x = left;
    for (; x + 4 <= right && y + 4 <= height; x += 4)
      turn_four_by_four(in + y * width + x, width, out + x * height + y, height);
    for (; x < right; ++x) {
      for (std::size_t row = y; row < std::min(y + 4, height); ++row)
        out[x * height + row] = in[row * width + x];
    }
  }
}

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(turn_strip);

void transpose(Launcher& /*host*/, const Work& work) {
  parallel_for(static_cast<std::size_t>(work.width), 32, [&](std::size_t left, std::size_t right) {
    HWY_DYNAMIC_DISPATCH(turn_strip)(work, left, right);
  });
}

const bool registered = register_simd(
    WARPGLASS_THIS_FILE, "Strips that fit the cache, turned four by four in registers.", transpose);

}  // namespace
}  // namespace warpglass
#endif
