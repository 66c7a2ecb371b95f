// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/luma.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "cpu/baseline.hpp"
#include "cpu/luma.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Ints>
auto luma_vector(Ints ints, const std::uint32_t* pixels) {
  const auto packed = hn::LoadU(ints, reinterpret_cast<const std::int32_t*>(pixels));
  const hn::Rebind<float, Ints> floats;
  const auto channel = [&](auto shifted) {
    return hn::ConvertTo(floats, hn::And(shifted, hn::Set(ints, 0xFF)));
  };
  // Exact in floats; the half keeps a multiple of 1000 from falling short of its quotient.
  auto sum = hn::MulAdd(channel(packed), hn::Set(floats, 299), hn::Set(floats, 0.5f));
  sum = hn::MulAdd(channel(hn::ShiftRight<8>(packed)), hn::Set(floats, 587), sum);
  sum = hn::MulAdd(channel(hn::ShiftRight<16>(packed)), hn::Set(floats, 114), sum);
  return hn::ConvertTo(ints, hn::Mul(sum, hn::Set(floats, 0.001f)));
}

void lumas_of(const std::uint32_t* pixels, std::int32_t* lumas, std::size_t count) {
  const hn::ScalableTag<std::int32_t> ints;
  const hn::CappedTag<std::int32_t, 1> one;
  std::size_t i = 0;
  for (; i + hn::Lanes(ints) <= count; i += hn::Lanes(ints))
    hn::StoreU(luma_vector(ints, pixels + i), ints, lumas + i);
  for (; i < count; ++i) hn::StoreU(luma_vector(one, pixels + i), one, lumas + i);
}

Totals totals_of(const std::uint32_t* pixels, std::size_t count) {
  const hn::ScalableTag<std::int32_t> ints;
  const hn::RebindToUnsigned<decltype(ints)> words;
  auto sum = hn::Zero(words);
  auto squares = hn::Zero(words);
  std::size_t i = 0;
  for (; i + hn::Lanes(ints) <= count; i += hn::Lanes(ints)) {
    const auto values = hn::BitCast(words, luma_vector(ints, pixels + i));
    sum = hn::Add(sum, values);
    squares = hn::Add(squares, hn::Mul(values, values));
  }
  Totals totals{hn::GetLane(hn::SumOfLanes(words, sum)), hn::GetLane(hn::SumOfLanes(words, squares))};
  for (; i < count; ++i) {
    const auto value =
        static_cast<unsigned>(hn::GetLane(luma_vector(hn::CappedTag<std::int32_t, 1>(), pixels + i)));
    totals = {totals.sum + value, totals.squares + value * value};
  }
  return totals;
}

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(lumas_of);
HWY_EXPORT(totals_of);

}  // namespace

void luma_row(const std::uint32_t* pixels, std::int32_t* lumas, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(lumas_of)(pixels, lumas, count);
}

Totals row_totals(const std::uint32_t* pixels, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(totals_of)(pixels, count);
}

Histogram histogram_of_rows(const Work& work, int first, int last) {
  // Four sets of counters, so that equal neighbours do not wait for each other's increment.
  std::array<std::array<std::uint32_t, 256>, 4> sets{};
  for_each_luma_row(work, first, last, [&](int /*y*/, const std::vector<std::int32_t>& lumas) {
    for (std::size_t x = 0; x < lumas.size(); ++x) ++sets[x % 4][lumas[x]];
  });
  Histogram counts{};
  for (std::size_t bin = 0; bin < counts.size(); ++bin)
    counts[bin] = sets[0][bin] + sets[1][bin] + sets[2][bin] + sets[3][bin];
  return counts;
}

}  // namespace warpglass
#endif
