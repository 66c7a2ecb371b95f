// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/heat/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <array>

#include "cpu/baseline.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void diffuse_row(const float* north, const float* u, const float* south, float* next, int width) {
  const auto one = [&](int x) {
    next[x] = u[x] +
              0.2F * (north[x] + south[x] + u[std::min(x + 1, width - 1)] + u[std::max(x - 1, 0)] - 4 * u[x]);
  };
  const hn::ScalableTag<float> floats;
  const auto lanes = static_cast<int>(hn::Lanes(floats));
  one(0);
  int x = 1;
  for (; x + lanes < width; x += lanes) {
    const auto own = hn::LoadU(floats, u + x);
    const auto around = hn::Add(hn::Add(hn::LoadU(floats, north + x), hn::LoadU(floats, south + x)),
                                hn::Add(hn::LoadU(floats, u + x + 1), hn::LoadU(floats, u + x - 1)));
    hn::StoreU(hn::MulAdd(hn::Set(floats, 0.2F), hn::NegMulAdd(hn::Set(floats, 4), own, around), own), floats,
               next + x);
  }
  for (; x < width; ++x) one(x);
}

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(diffuse_row);

void heat(Launcher& host, const Work& work) {
  const std::array turns{static_cast<float*>(work.output),
                         static_cast<float*>(host.scratch(work.size().bytes()))};
  const auto* now = static_cast<const float*>(work.input);
  const auto start = [&](int y) { return Size{work.width, std::clamp(y, 0, work.height - 1)}.pixels(); };
  for (auto left = static_cast<std::size_t>(work.setting("steps")); left-- > 0;) {
    host.stop_if_cancelled();
    float* next = turns[left % 2];
    parallel_rows(work.height, work.width, [&](int first, int last) {
      for (int y = first; y < last; ++y)
        HWY_DYNAMIC_DISPATCH(diffuse_row)(now + start(y - 1), now + start(y), now + start(y + 1),
                                          next + start(y), work.width);
    });
    now = next;
  }
}

const bool registered =
    register_simd(WARPGLASS_THIS_FILE, "Each step in vectors, with the rows shared among all cores.", heat);

}  // namespace
}  // namespace warpglass
#endif
