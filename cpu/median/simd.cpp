// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/median/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <array>
#include <vector>

#include "core/operation.hpp"
#include "cpu/baseline.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Inside this namespace, so that the network is compiled for each instruction set.
#undef WARPGLASS_MERGE_NETWORK_HPP
#include "core/ops/merge_network.hpp"

template <class Bytes>
struct Lanes {
  hn::Vec<Bytes> values;
  [[nodiscard]] HWY_INLINE Lanes lower(Lanes other) const { return {hn::Min(values, other.values)}; }
  [[nodiscard]] HWY_INLINE Lanes higher(Lanes other) const { return {hn::Max(values, other.values)}; }
};

template <int Side, class Bytes>
HWY_INLINE void sort_column(Bytes bytes, const std::array<const std::uint8_t*, Side>& rows, const std::array<std::uint8_t*, Side>& ranks, std::size_t at) {
  Run<Lanes<Bytes>, Side> column;
  for (int i = 0; i < Side; ++i) column.at[i] = {hn::LoadU(bytes, rows[i] + at)};
  column = sort(column);
  for (int i = 0; i < Side; ++i) hn::StoreU(column.at[i].values, bytes, ranks[i] + at);
}

template <int Side, class Bytes>
HWY_INLINE void select_median(Bytes bytes, const std::array<std::uint8_t*, Side>& ranks, std::size_t at, std::uint8_t* out) {
  Run<Lanes<Bytes>, Side> columns[Side];
  for (int dx = 0; dx < Side; ++dx) {
    for (int i = 0; i < Side; ++i) columns[dx].at[i] = {hn::LoadU(bytes, ranks[i] + at + 4 * (dx - Side / 2))};
  }
  hn::StoreU(median_of(merge_all<Side - 1>(columns), columns[Side - 1]).values, bytes, out + at);
}

// Each column is sorted once, and serves all the windows that contain it.
template <int Side>
void median_rows(const Work& work, int first, int last) {
  const hn::ScalableTag<std::uint8_t> bytes;
  const hn::CappedTag<std::uint8_t, 1> one;
  const std::size_t values = 4 * static_cast<std::size_t>(work.width);
  constexpr std::size_t margin = 64;
  std::vector<std::uint8_t> storage(Side * (values + 2 * margin));
  std::array<std::uint8_t*, Side> ranks{};
  for (int i = 0; i < Side; ++i) ranks[i] = &storage[i * (values + 2 * margin) + margin];

  for (int y = first; y < last; ++y) {
    std::array<const std::uint8_t*, Side> rows{};
    for (int i = 0; i < Side; ++i) rows[i] = input_bytes(work, y + i - Side / 2);
    std::size_t at = 0;
    for (; at + hn::Lanes(bytes) <= values; at += hn::Lanes(bytes)) sort_column<Side>(bytes, rows, ranks, at);
    for (; at < values; ++at) sort_column<Side>(one, rows, ranks, at);
    for (std::uint8_t* rank : ranks) repeat_edges(rank, values, 4 * (Side / 2), 4);

    auto* out = reinterpret_cast<std::uint8_t*>(output_row(work, y));
    for (at = 0; at + hn::Lanes(bytes) <= values; at += hn::Lanes(bytes)) select_median<Side>(bytes, ranks, at, out);
    for (; at < values; ++at) select_median<Side>(one, ranks, at, out);
  }
}

void median_band(const Work& work, int first, int last) { (radius_of(work) == 1 ? median_rows<3> : median_rows<5>)(work, first, last); }

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(median_band);

void median(Launcher& /*host*/, const Work& work) {
  parallel_rows(work.height, work.width, [&](int first, int last) { HWY_DYNAMIC_DISPATCH(median_band)(work, first, last); });
}

const bool registered = register_simd(WARPGLASS_THIS_FILE, "A merging network on vectors of bytes, on every core.", median);

}  // namespace
}  // namespace warpglass
#endif
