// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/gray/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "cpu/baseline.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// One pixel a 32-bit lane; the weights are in 65,536ths.
template <class Lanes>
void gray_vector(Lanes lanes, const std::uint32_t* in, std::uint32_t* out) {
  const auto pixels = hn::LoadU(lanes, in);
  const auto weighted = [&](auto channel, std::uint32_t weight) {
    return hn::Mul(hn::And(channel, hn::Set(lanes, 0xFF)), hn::Set(lanes, weight));
  };
  const auto sum = hn::Add(hn::Add(weighted(pixels, 19'595), weighted(hn::ShiftRight<8>(pixels), 38'470)),
                           weighted(hn::ShiftRight<16>(pixels), 7'471));
  const auto gray = hn::Mul(hn::ShiftRight<16>(sum), hn::Set(lanes, 0x010101));
  hn::StoreU(hn::Or(gray, hn::And(pixels, hn::Set(lanes, 0xFF000000))), lanes, out);
}

void gray_span(const std::uint32_t* in, std::uint32_t* out, std::size_t count) {
  const hn::ScalableTag<std::uint32_t> lanes;
  std::size_t i = 0;
  for (; i + hn::Lanes(lanes) <= count; i += hn::Lanes(lanes)) gray_vector(lanes, in + i, out + i);
  for (; i < count; ++i) gray_vector(hn::CappedTag<std::uint32_t, 1>(), in + i, out + i);
}

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(gray_span);

void gray(Launcher& /*host*/, const Work& work) {
  parallel_rows(work.height, work.width, [&](int first, int last) {
    HWY_DYNAMIC_DISPATCH(gray_span)(input_row(work, first), output_row(work, first),
                                    Size{work.width, last - first}.pixels());
  });
}

const bool registered = register_simd(
    WARPGLASS_THIS_FILE, "Every core takes a band, and each instruction works on a vector of pixels.", gray);

}  // namespace
}  // namespace warpglass
#endif
