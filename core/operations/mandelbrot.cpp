
#include "core/model/operation.hpp"
#include "core/operations/plane.hpp"

namespace warpglass {
namespace {

void mandelbrot_rows(Launcher& host, const Work& work, int begin, int end) {
  const Plane plane(work);
  unsigned* out = static_cast<unsigned*>(work.output) + std::ptrdiff_t{begin} * work.width;
  for (int y = begin; y < end; ++y) {
    host.stop_if_cancelled();
    for (int x = 0; x < work.width; ++x) {
      const double cr = plane.left + x * plane.step;
      const double ci = plane.top - y * plane.step;
      double r = 0;
      double i = 0;
      int steps = 0;
      for (; steps < plane.iterations && r * r + i * i <= 4; ++steps) {
        const double next = r * r - i * i + cr;
        i = 2 * r * i + ci;
        r = next;
      }
      *out++ = steps == plane.iterations ? Plane::inside : plane.colours[steps % Plane::shades];
    }
  }
}

void mandelbrot(Launcher& host, const Work& work) { mandelbrot_rows(host, work, 0, work.height); }

const bool has_mandelbrot = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "mandelbrot",
      .summary =
          "How soon z² + c escapes: some pixels take far longer than others. Drag and scroll to explore.",
      .definition = "the colours come from a table that only a rung gets, so start from a copy of textbook.",
      .order = 110,
      .parameters = {{"x", "The real part of the centre", -2.5, 2.5, false,
                      [](const Settings&) { return -0.6; }},
                     {"y", "Its imaginary part", -2, 2, false, [](const Settings&) { return 0.0; }},
                     {"zoom", "The picture is 3.6 / zoom wide", 0.25, 1e10, false,
                      [](const Settings&) { return 1.0; }},
                     {"iterations", "Steps before a point counts as inside", 1, 10'000, true,
                      [](const Settings&) { return 256.0; }}},
      .comparison = {.reason = "At the set's edge, rounding or a missed thin detail changes the count.",
                     .outlier_share = 0.005},
      .reference = mandelbrot,
      .reference_rows = mandelbrot_rows,
      .reads_input = false};
});

}  // namespace
}  // namespace warpglass
