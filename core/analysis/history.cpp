#include "core/analysis/history.hpp"

namespace warpglass {

Pin pin_of(const Result& result, const Timings& timings, const std::string& picture_name) {
  return {setup_of(*result.plan, picture_name), result.correct(), medians_of(timings),
          half_spread(timings.kernel), result.plan->job.transfer};
}

std::optional<double> speed_over(const Pin& pin, const Pin& other) {
  const Setup& a = pin.setup;
  const Setup& b = other.setup;
  if (!pin.correct || !other.correct || pin.times.kernel <= 0 || other.times.kernel <= 0 || a.op != b.op ||
      a.settings != b.settings || a.size != b.size || a.picture != b.picture || a.arrays != b.arrays ||
      (a.origin == Origin::emulated) != (b.origin == Origin::emulated))
    return std::nullopt;
  return other.times.kernel / pin.times.kernel;
}

RecordedLadder recorded_ladder(const Kept<Pin>& pins, const Setup& problem) {
  const std::vector<const Variant*> variants = variants_of(problem.op);
  RecordedLadder ladder;
  for (const auto& pin : pins) {
    const Setup& setup = pin->setup;
    if (!setup.recorded || setup.origin != Origin::gpu || setup.backend != "cuda" ||
        setup.size != problem.size || setup.op != problem.op || setup.picture != problem.picture ||
        setup.arrays != problem.arrays || setup.settings != problem.settings ||
        (!ladder.empty() && ladder.begin()->second->setup.device != setup.device))
      continue;
    const auto variant = std::ranges::find(variants, setup.variant, &Variant::name);
    if (variant == variants.end() || pin->times.kernel <= 0) continue;
    const LaunchRequest own =
        (*variant)->takes_launch() ? LaunchRequest{(*variant)->spec.block} : LaunchRequest{};
    if (setup.launch == own) ladder[setup.variant] = pin.get();
  }
  return ladder.size() > 1 ? ladder : RecordedLadder{};
}

}  // namespace warpglass
