#include "core/operations/pixels.hpp"

namespace warpglass {
namespace {

void gray(Launcher& /*host*/, const Work& work) {
  Pixel* out = output_of(work).data();
  for (const Pixel p : input_of(work))
    *out++ = gray_with_alpha_of(p, static_cast<int>(.299f * p.r + .587f * p.g + .114f * p.b));
}

const bool has_gray = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "gray",
      .summary = "Brightness as the eye sees it: mostly green, some red, a little blue.",
      .definition =
          "red, green and blue all become .299f * red + .587f * green + .114f * blue, rounded down. Alpha stays.",
      .order = 20,
      .comparison = {1, "Fused multiply-adds and integer weights round differently."},
      .reference = gray,
      .reach = [](const Work&) { return 0; }};
});

}  // namespace
}  // namespace warpglass
