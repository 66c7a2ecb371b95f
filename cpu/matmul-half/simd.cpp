#include "core/base/half.hpp"
#include "cpu/baseline.hpp"
#include "cpu/openblas.hpp"

namespace warpglass {
namespace {

const float* as_floats(Launcher& host, const void* halves, double count) {
  auto* floats = static_cast<float*>(host.scratch(static_cast<std::size_t>(count) * sizeof(float)));
  parallel_for(static_cast<std::size_t>(count), numbers_in_piece, [&](std::size_t first, std::size_t last) {
    const auto* bits = static_cast<const std::uint16_t*>(halves);
    std::transform(bits + first, bits + last, floats + first,
                   [](std::uint16_t half) { return from_half(half); });
  });
  return floats;
}

void matmul_half(Launcher& host, const Work& work) {
  const float* a = as_floats(host, work.buffer("a"), work.setting("m") * work.setting("k"));
  const float* b = as_floats(host, work.buffer("b"), work.setting("k") * work.setting("n"));
  multiply_with_openblas(host, work, a, b);
}

const bool registered = register_simd(
    WARPGLASS_THIS_FILE, "The halves become floats, and OpenBLAS multiplies those.", matmul_half);

}  // namespace
}  // namespace warpglass
