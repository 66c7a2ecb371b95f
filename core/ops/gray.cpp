#include "core/image.hpp"
#include "core/operation.hpp"

namespace warpglass {
namespace {

void gray(Launcher& /*host*/, const Work& work) {
  const auto* in = static_cast<const Pixel*>(work.input);
  auto* out = static_cast<Pixel*>(work.output);
  const std::size_t count = work.size().pixels();
  for (std::size_t i = 0; i < count; ++i) {
    const Pixel p = in[i];
    const auto value = static_cast<std::uint8_t>(.299f * p.r + .587f * p.g + .114f * p.b);
    out[i] = {value, value, value, p.a};
  }
}

const bool registered = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{.name = "gray",
                   .summary = "Brightness as the eye sees it: mostly green, some red, a little blue.",
                   .order = 20,
                   .tolerance = 1,
                   .tolerance_reason = "Fused multiply-adds and integer weights round differently.",
                   .reference = gray};
});

}  // namespace
}  // namespace warpglass
