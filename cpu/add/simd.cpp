// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/add/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "cpu/baseline.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void add_all(const float* a, const float* b, float* out, std::size_t count) {
  const hn::ScalableTag<float> floats;
  std::size_t i = 0;
  for (; i + hn::Lanes(floats) <= count; i += hn::Lanes(floats))
    hn::StoreU(hn::Add(hn::LoadU(floats, a + i), hn::LoadU(floats, b + i)), floats, out + i);
  for (; i < count; ++i) out[i] = a[i] + b[i];
}

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(add_all);

void add(Launcher& /*host*/, const Work& work) {
  const auto* a = static_cast<const float*>(work.buffer("a"));
  const auto* b = static_cast<const float*>(work.buffer("b"));
  parallel_for(work.size().pixels(), numbers_in_piece, [&](std::size_t first, std::size_t last) {
    HWY_DYNAMIC_DISPATCH(add_all)(a + first, b + first, static_cast<float*>(work.output) + first,
                                  last - first);
  });
}

const bool registered =
    register_simd(WARPGLASS_THIS_FILE, "A vector of numbers an instruction, on all cores.", add);

}  // namespace
}  // namespace warpglass
#endif
