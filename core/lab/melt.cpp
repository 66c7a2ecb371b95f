#include "core/lab/melt.hpp"

#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

constexpr double melt_us = 7e6;
constexpr double longest_melt_frame_us = 70'000;

}  // namespace

bool MeltFrame::is_last() const { return now_us() - started_us > melt_us; }

MeltFrame melt_further(const ShownResult& checked, const MeltFrame* before, const Services& services,
                       const std::stop_token& stop) {
  const Plan& original = *checked.plan;
  const MeltFrame first{original.inputs, checked.arrays.at(0), 0, now_us(), longest_melt_frame_us};
  const MeltFrame& last = before != nullptr ? *before : first;
  // Heat spreads with the square root of the steps. By the end, it has crossed a thirtieth of the picture.
  const double reach =
      (now_us() - last.started_us) / melt_us * std::max(original.size.width, original.size.height) / 30;
  const double wanted = std::min(reach * reach / 0.4 - last.steps, longest_melt_frame_us / last.us_a_step);
  const double steps = std::clamp(std::floor(wanted), 0.0, original.operation->find_parameter("steps")->max);
  if (steps == 0 && wanted < longest_melt_frame_us / last.us_a_step) return last;

  RunRequest job = original.job;
  job.settings["steps"] = std::max(steps, 1.0);
  Plan plan = *make_plan(job, services);
  if (plan.refusal) return last;
  plan.inputs = last.temperatures;
  BufferSet next;
  const double took_us = clock_us([&] { next = plan.backend->compute(plan, checked.poison, stop).outputs; });
  return {next, ArrayView(next.first(), last.view), last.steps + job.settings["steps"], last.started_us,
          took_us / job.settings["steps"]};
}

}  // namespace warpglass
