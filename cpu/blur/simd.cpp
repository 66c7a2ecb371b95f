// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/blur/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <algorithm>
#include <vector>

#include "core/operations/gaussian.hpp"
#include "cpu/baseline.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Channels are lanes like any other. Both passes add the two taps that share a weight before multiplying,
// and work on Count vectors at once, so that no sum waits for the one before.
template <int Count, class Floats>
void blur_down(Floats floats, const std::uint8_t* const* rows, const Gaussian& gaussian, std::size_t at,
               float* line) {
  const hn::RebindToSigned<Floats> ints;
  const auto load = [&](int row, int i) {
    return hn::PromoteTo(
        ints, hn::LoadU(hn::Rebind<std::uint8_t, Floats>(), rows[row] + at + i * hn::Lanes(floats)));
  };
  const int radius = gaussian.radius;
  hn::Vec<Floats> sums[Count];
  for (int i = 0; i < Count; ++i)
    sums[i] = hn::Mul(hn::ConvertTo(floats, load(radius, i)), hn::Set(floats, gaussian.weights[radius]));
  for (int tap = 0; tap < radius; ++tap) {
    const auto weight = hn::Set(floats, gaussian.weights[tap]);
    for (int i = 0; i < Count; ++i)
      sums[i] = hn::MulAdd(hn::ConvertTo(floats, hn::Add(load(tap, i), load(2 * radius - tap, i))), weight,
                           sums[i]);
  }
  for (int i = 0; i < Count; ++i) hn::StoreU(sums[i], floats, line + at + i * hn::Lanes(floats));
}

template <int Count, class Floats>
void blur_across(Floats floats, const float* padded, const Gaussian& gaussian, std::size_t at,
                 std::uint8_t* out) {
  const auto load = [&](int tap, int i) {
    return hn::LoadU(floats, padded + at + 4 * tap + i * hn::Lanes(floats));
  };
  const int radius = gaussian.radius;
  hn::Vec<Floats> sums[Count];
  for (int i = 0; i < Count; ++i)
    sums[i] = hn::Mul(load(radius, i), hn::Set(floats, gaussian.weights[radius]));
  for (int tap = 0; tap < radius; ++tap) {
    const auto weight = hn::Set(floats, gaussian.weights[tap]);
    for (int i = 0; i < Count; ++i)
      sums[i] = hn::MulAdd(hn::Add(load(tap, i), load(2 * radius - tap, i)), weight, sums[i]);
  }
  const hn::Rebind<std::uint8_t, Floats> bytes;
  for (int i = 0; i < Count; ++i)
    hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(sums[i])), bytes, out + at + i * hn::Lanes(floats));
}

void blur_rows(const Work& work, const Gaussian& gaussian, int first, int last) {
  const hn::ScalableTag<float> floats;
  const hn::CappedTag<float, 1> one;
  constexpr int together = 4;
  const std::size_t values = 4 * static_cast<std::size_t>(work.width);
  const std::size_t step = together * hn::Lanes(floats);
  const std::size_t border = 4 * static_cast<std::size_t>(gaussian.radius);
  std::vector<float> padded(values + 2 * border);
  float* line = padded.data() + border;
  std::vector<const std::uint8_t*> rows(gaussian.taps());

  for (int y = first; y < last; ++y) {
    for (int tap = 0; tap < gaussian.taps(); ++tap) rows[tap] = input_bytes(work, y + tap - gaussian.radius);
    std::size_t at = 0;
    for (; at + step <= values; at += step) blur_down<together>(floats, rows.data(), gaussian, at, line);
    for (; at < values; ++at) blur_down<1>(one, rows.data(), gaussian, at, line);
    repeat_edges(line, values, border, 4);

    auto* out = reinterpret_cast<std::uint8_t*>(output_row(work, y));
    for (at = 0; at + step <= values; at += step)
      blur_across<together>(floats, padded.data(), gaussian, at, out);
    for (; at < values; ++at) blur_across<1>(one, padded.data(), gaussian, at, out);
  }
}

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(blur_rows);

void blur(Launcher& host, const Work& work) {
  const Gaussian gaussian(work);
  parallel_rows(work.height, work.width, [&](int first, int last) {
    host.stop_if_cancelled();
    HWY_DYNAMIC_DISPATCH(blur_rows)(work, gaussian, first, last);
  });
}

const bool registered =
    register_simd(WARPGLASS_THIS_FILE, "Separable, a row at a time in the cache, on every core.", blur);

}  // namespace
}  // namespace warpglass
#endif
