// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/median/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "core/model/operation.hpp"
#include "cpu/baseline.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Inside this namespace, so that the network is compiled for each instruction set.
#undef WARPGLASS_MERGE_NETWORK_HPP
#include "core/operations/merge_network.hpp"

template <class Bytes>
struct Lanes {
  hn::Vec<Bytes> values;
  [[nodiscard]] HWY_INLINE Lanes lower(Lanes other) const { return {hn::Min(values, other.values)}; }
  [[nodiscard]] HWY_INLINE Lanes higher(Lanes other) const { return {hn::Max(values, other.values)}; }
};

// Two output rows at once: their windows share all rows but one, which are sorted and merged once for both.
// `offset` gives the bytes from a value to its neighbour dx pixels along.
template <int Side, class Bytes, class Offset>
HWY_INLINE void median_pair(Bytes bytes, const std::array<const std::uint8_t*, Side + 1>& rows, int at,
                            Offset offset, std::uint8_t* upper, std::uint8_t* lower) {
  Run<Lanes<Bytes>, Side> sorted[Side + 1];
#pragma GCC unroll 6
  for (int y = 0; y <= Side; ++y) {
    for (int x = 0; x < Side; ++x) sorted[y].at[x] = {hn::LoadU(bytes, rows[y] + at + offset(x - Side / 2))};
    sorted[y] = sort(sorted[y]);
  }
  const auto shared = merge_all<Side - 1>(sorted + 1);
  hn::StoreU(median_of(shared, sorted[Side]).values, bytes, lower + at);
  hn::StoreU(median_of(shared, sorted[0]).values, bytes, upper + at);
}

template <int Side>
void median_rows(const Work& work, int first, int last) {
  const hn::ScalableTag<std::uint8_t> bytes;
  const auto lanes = static_cast<int>(hn::Lanes(bytes));
  const int values = 4 * work.width;
  constexpr int border = 4 * (Side / 2);
  const bool fits_a_vector = values >= lanes + 2 * border;
  for (int y = first; y < last; y += 2) {
    std::array<const std::uint8_t*, Side + 1> rows{};
    for (int i = 0; i <= Side; ++i) rows[i] = input_bytes(work, y + i - Side / 2);
    auto* upper = reinterpret_cast<std::uint8_t*>(output_row(work, y));
    // A last row on its own takes both results; its own is stored second.
    std::uint8_t* lower = y + 1 < last ? upper + values : upper;

    // The first and last vectors overlap their neighbours, so that the stores between are aligned.
    for (int at = 0; fits_a_vector && at < values; at += lanes) {
      median_pair<Side>(
          bytes, rows, std::clamp(at, border, values - border - lanes), [](int dx) { return 4 * dx; }, upper,
          lower);
    }
    for (int x = 0; x < work.width; ++x) {
      if (fits_a_vector && x == Side / 2) x = work.width - Side / 2;
      const auto clamped = [&](int dx) { return 4 * (std::clamp(x + dx, 0, work.width - 1) - x); };
      const hn::CappedTag<std::uint8_t, 4> pixel;
      for (int at = 4 * x; at < 4 * x + 4; at += static_cast<int>(hn::Lanes(pixel)))
        median_pair<Side>(pixel, rows, at, clamped, upper, lower);
    }
  }
}

void median_band(const Work& work, int first, int last) {
  (radius_of(work) == 1 ? median_rows<3> : median_rows<5>)(work, first, last);
}

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(median_band);

void median(Launcher& /*host*/, const Work& work) {
  parallel_rows(work.height, work.width,
                [&](int first, int last) { HWY_DYNAMIC_DISPATCH(median_band)(work, first, last); });
}

const bool registered =
    register_simd(WARPGLASS_THIS_FILE, "A merging network on vectors of bytes, on every core.", median);

}  // namespace
}  // namespace warpglass
#endif
