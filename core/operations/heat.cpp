#include <algorithm>
#include <cmath>

#include "core/operations/arrays.hpp"
#include "core/operations/pixels.hpp"

namespace warpglass {
namespace {

void heat(Launcher& host, const Work& work) {
  const auto* x = buffer_of<const float>(work, "x");
  std::vector<float> now(x, x + work.size().pixels());
  std::vector<float> next(now.size());
  const auto row_at = [&](int y) {
    return now.data() + Size{work.width, std::clamp(y, 0, work.height - 1)}.pixels();
  };
  for (std::size_t step = length_of(work, "steps"); step > 0; --step) {
    host.stop_if_cancelled();
    float* cell = next.data();
    for (int y = 0; y < work.height; ++y) {
      const float* north = row_at(y - 1);
      const float* u = row_at(y);
      const float* south = row_at(y + 1);
      for (int i = 0; i < work.width; ++i)
        *cell++ = u[i] + 0.2F * (north[i] + south[i] + u[std::min(i + 1, work.width - 1)] +
                                 u[std::max(i - 1, 0)] - 4 * u[i]);
    }
    now.swap(next);
  }
  std::ranges::copy(now, buffer_of<float>(work, "out"));
}

// A step averages, so it never enlarges an earlier error. It only adds its own.
ErrorBound rounding_of_steps(const Work& work) {
  float largest = 0;
  for (const float value : std::span(buffer_of<const float>(work, "x"), work.size().pixels()))
    largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
  return [bound = work.setting("steps") * (4 * float_epsilon * largest + least_float)](std::size_t /*cell*/) {
    return bound;
  };
}

BufferDeclaration luma_of_picture() {
  BufferDeclaration x = array_of("x", ElementType::float32, {"height", "width"});
  x.given_as = x.name;
  x.fill = [](void* elements, const BufferType& /*type*/, const Image& picture) {
    std::ranges::transform(picture.pixels(), static_cast<float*>(elements),
                           [](Pixel p) { return static_cast<float>(luma(p)); });
  };
  return x;
}

const bool has_heat = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "heat",
      .summary = "Brightness is taken as temperature, and spreads to the four neighbours in each step.",
      .definition =
          "in each step, a cell u becomes u + 0.2f * (north + south + east + west - 4 * u). A neighbour beyond the edge is u itself. The lab launches your kernel once for each step.",
      .order = 270,
      .parameters = {{"steps", "How many steps", 1, 1024, true, [](const Settings&) { return 64.0; }}},
      .inputs = {luma_of_picture()},
      .outputs = {array_of("out", ElementType::float32, {"height", "width"})},
      .comparison = {.reason = "Each step may round differently in its last digits.",
                     .error_bound = rounding_of_steps},
      .reference = heat,
      .seeded_by_picture = true,
      .add_lengths =
          [](Size picture, Settings& lengths) {
            lengths.insert({{"width", picture.width}, {"height", picture.height}});
          },
      .trials = {{{"steps", 1}}, {{"steps", 5}}}};
});

}  // namespace
}  // namespace warpglass
