#include <bit>

#include "core/ops/pixels.hpp"

namespace warpglass {
namespace {

void square(Launcher& /*host*/, const Work& work) {
  const auto* in = static_cast<const float*>(work.input);
  auto* out = static_cast<float*>(work.output);
  for (int i = 0; i < work.width; ++i) out[i] = in[i] * in[i];
}

Image counting_numbers(const Settings& settings) {
  Canvas canvas({static_cast<int>(settings.at("n")), 1});
  for (int i = 0; Pixel& cell : canvas.pixels()) cell = std::bit_cast<Pixel>(static_cast<float>(i++));
  return Image(std::move(canvas));
}

const bool registered = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "square",
      .summary = "The numbers 0 to n - 1, each times itself.",
      .order = 0,
      .parameters = {{"n", "How many numbers", 1, max_picture_side, true,
                      [](const Settings&) { return 64.0; }}},
      .reference = square,
      .yields = Yield::cells,
      .own_input = counting_numbers,
      .exported_input = "i",
      .exported_print =
          R"(for (int i = 0; i < pixels; ++i) printf("%.0f\n", static_cast<const float*>(output)[i]);)"};
});

}  // namespace
}  // namespace warpglass
