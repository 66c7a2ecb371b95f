#include "core/operations/pixels.hpp"

namespace warpglass {
namespace {

void equalize(Launcher& /*host*/, const Work& work) {
  const auto levels = equalized_levels(luma_histogram(input_of(work)), work.size().pixels());
  Pixel* out = output_of(work).data();
  for (const Pixel p : input_of(work)) *out++ = gray_with_alpha_of(p, levels[luma(p)]);
}

const bool has_equalize = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "equalize",
      .summary = "Spreads the brightness evenly: count, add up, look up.",
      .definition =
          "luma is (299 * red + 587 * green + 114 * blue) / 1000. Red, green and blue become 255 times the share of all pixels with at most this luma, rounded. Alpha stays.",
      .order = 80,
      .comparison = {1, "A division in floats rounds differently."},
      .reference = equalize};
});

}  // namespace
}  // namespace warpglass
