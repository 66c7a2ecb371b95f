#include "core/analysis/sweep.hpp"
#include "core/analysis/performance_report.hpp"

#include <algorithm>

namespace warpglass {
namespace {

constexpr std::size_t shapes_wanted = 30;

std::vector<unsigned> sides(unsigned min, unsigned max, unsigned multiple, unsigned step) {
  std::vector<unsigned> all;
  for (unsigned side = std::max(step, 1U); side <= max; side += step != 0 ? step : side) {
    if (side >= min && side % multiple == 0) all.push_back(side);
  }
  return all;
}

std::vector<SweepPoint> block_shapes(const LaunchRules& rules, const Limits& limits) {
  const unsigned most_x = std::min(rules.max_block.x, limits.block.x);
  const unsigned most_y = std::min(rules.max_block.y, limits.block.y);
  std::vector<SweepPoint> points;
  // Steps along x and y; zero doubles.
  for (const auto& [step_x, step_y] : {std::pair{0U, 0U}, {warp_size, 0U}, {warp_size, 1U}}) {
    std::vector<SweepPoint> finer;
    for (const unsigned y : sides(rules.min_block.y, most_y, 1, step_y)) {
      for (const unsigned x : sides(rules.min_block.x, most_x, rules.block_x_multiple, step_x)) {
        if (x * y <= limits.block_threads) finer.push_back({{x, y, 1}});
      }
    }
    if (finer.size() > points.size()) points = std::move(finer);
    if (points.size() >= shapes_wanted) break;
  }
  return points;
}

}  // namespace

const SweepPoint* Sweep::best(bool of_grids) const {
  const SweepPoint* fastest = nullptr;
  for (const SweepPoint& point : points) {
    if (point.state == SweepPoint::State::right && point.grid.has_value() == of_grids &&
        (fastest == nullptr || time_of(point) < time_of(*fastest)))
      fastest = &point;
  }
  return fastest;
}

bool Sweep::ties(const SweepPoint& point) const {
  if (point.state != SweepPoint::State::right) return false;
  const SweepPoint& fastest = *best(point.grid.has_value());
  if (is_estimated()) return point.estimated_us <= 1.05 * fastest.estimated_us;
  // The spread is clamped, so that one outlier neither creates a tie nor breaks one.
  const double noise =
      std::clamp(point.spread_us + fastest.spread_us, fastest.median_us * 0.01, fastest.median_us * 0.15);
  return point.median_us - fastest.median_us <= noise;
}

std::string Sweep::time_text(const SweepPoint& point) const {
  return is_estimated() ? estimate_text(point.estimated_us) : duration_text(point.median_us);
}

std::size_t Sweep::done() const {
  return points.size() -
         static_cast<std::size_t>(std::ranges::count(points, SweepPoint::State::waiting, &SweepPoint::state));
}

LaunchRequest Sweep::launch_of(const SweepPoint& point) const {
  return {point.block, point.grid ? point.grid : setup.launch.grid, setup.launch.shared_bytes};
}

Sweep start_sweep(const Plan& plan) {
  if (!plan.variant->takes_launch() || plan.variant->own_launch)
    fail(Cause::bad_request, "{} chooses its own block shape, so there is nothing to sweep.",
         plan.job.variant);
  const VariantSpec& spec = plan.variant->spec;
  Sweep sweep{setup_of(plan), block_shapes(spec.rules, plan.backend->info().limits)};
  if (!plan.variant->strides_on(plan.job.backend) || spec.rules.max_grid.x == 1) return sweep;
  // From a single block to one thread a pixel, by way of whole numbers of blocks for each SM.
  const double covering = static_cast<double>(plan.size.pixels()) / plan.block().count();
  const auto sms = static_cast<unsigned>(plan.multiprocessors);
  for (unsigned blocks = 1; blocks < 2 * covering || blocks == 1;
       blocks = blocks < sms && 2 * blocks > sms ? sms : 2 * blocks)
    sweep.points.push_back({plan.block(), Dim3{blocks}});
  return sweep;
}

TimedResult measure_point(Sweep& sweep, std::size_t index, const Plan& plan, Runner& runner,
                          const Effort& effort, const GpuModel* model, const std::stop_token& stop) {
  SweepPoint& point = sweep.points[index];
  RunRequest job = plan.job;
  job.launch = sweep.launch_of(point);
  job.transfer = Transfer::pinned;
  const PlanPtr shaped = make_plan(job, runner.services());
  TimedResult result{runner.check(shaped, stop)};
  result.outputs = {};
  result.timings.method = method_for(*shaped, Method::warm);
  if (!result.failure) {
    result.failure = attempt([&] {
      result.timings.kernel = shaped->backend->time(*shaped, Method::warm, effort, stop);
      if (const auto estimate = estimate_of(shaped, model, {stop})) {
        point.estimated_us = result.estimated_us = estimate->us;
        sweep.estimate_label = result.estimate_label = estimate->label();
      }
    });
  }
  if (const auto& failure = result.failure) {
    if (failure->cause() == Cause::cancelled || failure->cause() == Cause::device_lost)
      throw Failure(*failure);
    point.state = SweepPoint::State::refused;
    point.note = failure->message();
    return result;
  }
  const Samples& times = result.timings.kernel;
  point.state = result.correct() ? SweepPoint::State::right : SweepPoint::State::wrong;
  point.median_us = median(times);
  point.spread_us = half_spread(times);
  if (!result.correct()) point.note = verdict_text(result.verdict, *plan.operation);
  return result;
}

}  // namespace warpglass
