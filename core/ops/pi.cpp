#include <cstring>

#include "core/operation.hpp"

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

Values read_pi(const void* output, Size /*input*/) {
  double value = 0;
  std::memcpy(&value, output, sizeof value);
  return {{"pi", value}};
}

const bool registered = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "pi",
      .summary = "The area under 4 / (1 + x²) from 0 to 1, in n strips: all arithmetic, and no data.",
      .order = 100,
      .parameters = {{"n", "How many strips", 1, 1e8, true, [](const Settings&) { return 1e7; }}},
      .reference = pi,
      .yields = Yield::values,
      .values = {sizeof(double), read_pi, 1e-7},
      .own_input = [](const Settings&) { return Image(Canvas({1, 1})); },
      .curve = [](double x) { return 4 / (1 + x * x); },
      .exported_input = "0",
      .exported_print = R"(printf("pi %.9f\n", *static_cast<const double*>(output));)"};
});

}  // namespace
}  // namespace warpglass
