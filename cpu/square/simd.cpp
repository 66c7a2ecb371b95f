// Highway compiles this file once for each instruction set, and picks one when the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/square/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "cpu/baseline.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpglass::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void square_all(const float* in, float* out, std::size_t count) {
  const hn::ScalableTag<float> floats;
  std::size_t i = 0;
  for (; i + hn::Lanes(floats) <= count; i += hn::Lanes(floats)) {
    const auto values = hn::LoadU(floats, in + i);
    hn::StoreU(hn::Mul(values, values), floats, out + i);
  }
  for (; i < count; ++i) out[i] = in[i] * in[i];
}

}  // namespace
}  // namespace warpglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpglass {
namespace {

HWY_EXPORT(square_all);

void square(Launcher& /*host*/, const Work& work) {
  parallel_for(work.size().pixels(), 1U << 15U, [&](std::size_t first, std::size_t last) {
    HWY_DYNAMIC_DISPATCH(square_all)(static_cast<const float*>(work.input) + first,
                                     static_cast<float*>(work.output) + first, last - first);
  });
}

const bool registered = register_simd(
    WARPGLASS_THIS_FILE, "A vector of numbers an instruction. So few are not worth a second core.", square);

}  // namespace
}  // namespace warpglass
#endif
