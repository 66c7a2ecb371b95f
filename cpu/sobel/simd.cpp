// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/sobel/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <array>

#include "cpu/baseline.hpp"
#include "cpu/luma.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Each row of lumas has one repeated value before its start and after its end.
template <class Ints>
void sobel_vector(Ints ints, const std::array<std::int32_t*, 3>& rows, std::size_t x, const std::uint32_t* in,
                  std::uint32_t* out) {
  const auto at = [&](int dx, int dy) { return hn::LoadU(ints, rows[1 + dy] + x + dx); };
  const auto smooth = [](auto a, auto b, auto c) { return hn::Add(hn::Add(a, c), hn::Add(b, b)); };
  const hn::Rebind<float, Ints> floats;
  const auto gx = hn::ConvertTo(
      floats, hn::Sub(smooth(at(1, -1), at(1, 0), at(1, 1)), smooth(at(-1, -1), at(-1, 0), at(-1, 1))));
  const auto gy = hn::ConvertTo(
      floats, hn::Sub(smooth(at(-1, 1), at(0, 1), at(1, 1)), smooth(at(-1, -1), at(0, -1), at(1, -1))));
  const auto edge =
      hn::NearestInt(hn::Min(hn::Sqrt(hn::MulAdd(gx, gx, hn::Mul(gy, gy))), hn::Set(floats, 255)));
  const hn::RebindToUnsigned<Ints> words;
  const auto gray = hn::Mul(hn::BitCast(words, edge), hn::Set(words, 0x010101));
  hn::StoreU(hn::Or(gray, hn::And(hn::LoadU(words, in + x), hn::Set(words, 0xFF000000))), words, out + x);
}

void sobel_rows(const Work& work, int first, int last) {
  const auto width = static_cast<std::size_t>(work.width);
  std::vector<std::int32_t> storage(3 * (width + 2));
  std::array rows{&storage[1], &storage[width + 3], &storage[2 * width + 5]};
  const hn::ScalableTag<std::int32_t> ints;
  for (int y = first - 2; y < last; ++y) {
    rows = {rows[1], rows[2], rows[0]};
    luma_row(input_row(work, y + 1), rows[2], width);
    repeat_edges(rows[2], width, 1, 1);
    if (y < first) continue;
    const std::uint32_t* in = input_row(work, y);
    std::uint32_t* out = output_row(work, y);
    std::size_t x = 0;
    for (; x + hn::Lanes(ints) <= width; x += hn::Lanes(ints)) sobel_vector(ints, rows, x, in, out);
    for (; x < width; ++x) sobel_vector(hn::CappedTag<std::int32_t, 1>(), rows, x, in, out);
  }
}

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(sobel_rows);

void sobel(Launcher& /*host*/, const Work& work) {
  parallel_rows(work.height, work.width,
                [&](int first, int last) { HWY_DYNAMIC_DISPATCH(sobel_rows)(work, first, last); });
}

const bool registered =
    register_simd(WARPGLASS_THIS_FILE, "Three rows of luma roll down each core's band.", sobel);

}  // namespace
}  // namespace warpglass
#endif
