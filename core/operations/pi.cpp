
#include "core/model/operation.hpp"

namespace warpglass {
namespace {

void pi(Launcher& host, const Work& work) {
  const auto n = static_cast<int>(work.setting("n"));
  double sum = 0;
  for (int i = 0; i < n; ++i) {
    if (i % (1 << 22) == 0) host.stop_if_cancelled();
    const double x = (i + .5) / n;
    sum += 4 / (1 + x * x);
  }
  *static_cast<double*>(work.output) = sum / n;
}

Values read_pi(const BufferSet& outputs, Size /*input*/) { return {{"pi", outputs.first().number(0)}}; }

const bool has_pi = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "pi",
      .summary = "The area under 4 / (1 + x²) from 0 to 1, in n strips: all arithmetic, and no data.",
      .definition =
          "out[0] starts at zero. It is the sum of 4 / (1 + x * x) / n for n strips, with x = (i + 0.5) / n.",
      .order = 100,
      .parameters = {{"n", "How many strips", 1, 1e8, true, [](const Settings&) { return 1e7; }}},
      .inputs = {},
      .outputs = {{"pi", ElementType::float64, [](Size, const Settings&) { return Shape{1}; }}},
      .comparison = {.relative_tolerance = 1e-7, .summarize = read_pi},
      .reference = pi};
});

}  // namespace
}  // namespace warpglass
