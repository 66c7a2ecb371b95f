#include "core/analysis/notebook.hpp"

namespace warpglass {

Pin pin_of(const Result& result, const Timings& timings, const std::string& picture_name) {
  return {setup_of(*result.plan, picture_name), result.correct(), medians_of(timings),
          half_spread(timings.kernel), result.plan->job.transfer};
}

std::optional<double> speed_over(const Pin& pin, const Pin& other) {
  const Setup& a = pin.setup;
  const Setup& b = other.setup;
  if (!pin.correct || !other.correct || pin.times.kernel <= 0 || other.times.kernel <= 0 || a.op != b.op ||
      a.settings != b.settings || a.size != b.size || a.picture != b.picture ||
      (a.origin == Origin::emulated) != (b.origin == Origin::emulated))
    return std::nullopt;
  return other.times.kernel / pin.times.kernel;
}

}  // namespace warpglass
