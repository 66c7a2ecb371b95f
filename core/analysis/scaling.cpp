#include "core/analysis/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "core/analysis/performance_report.hpp"
#include "core/base/text.hpp"
#include "core/model/filter.hpp"
#include "core/run/runner.hpp"

namespace warpglass {
namespace {

constexpr Effort usual_effort{.least = 3, .most = 25, .budget_us = 40'000};
constexpr Effort once_if_slow{.least = 1, .most = 25, .budget_us = 40'000};
// The next size has four times the pixels.
constexpr double last_size_us = 600'000;

std::string winning_text(std::optional<double> pixels, const std::string& noun) {
  if (!pixels) return "not at the largest size measured";
  if (*pixels == 0) return "at every size measured";
  const double unit = std::pow(10, std::floor(std::log10(*pixels)) - 1);
  return "from about " + counted(std::round(*pixels / unit) * unit, noun);
}

bool scales_by_n(const Operation& operation) { return operation.takes_arrays() && !operation.uses_picture(); }

// Seeded arrays of side x side cells.
void take_side(RunRequest& job, const Operation& operation, double side) {
  const bool n_is_side = operation.inputs[0].axes.size() == 2 || !operation.seeded_matrix_setting.empty();
  job.settings = {{"n", n_is_side ? side : side * side}};
}

}  // namespace

Medians medians_of(const Timings& timings) {
  const auto middle = [](const Samples& samples) { return samples.empty() ? 0 : median(samples); };
  return {middle(timings.cpu_plain), middle(timings.cpu_best), middle(timings.round_trip.total),
          middle(timings.kernel)};
}

std::size_t Scaling::done() const {
  return static_cast<std::size_t>(std::ranges::count(points, true, &ScalingPoint::measured));
}

std::optional<double> Scaling::crossover(double Medians::* gpu, double Medians::* cpu) const {
  if (setup.origin != Origin::gpu) return std::nullopt;
  std::optional<double> from;
  std::optional<std::pair<double, double>> before;  // logarithms of the pixels, and of the GPU's lead
  for (const ScalingPoint& point : points) {
    if (point.times.*gpu <= 0 || point.times.*cpu <= 0) continue;
    const double pixels = std::log(static_cast<double>(point.size.pixels()));
    const double lead = std::log(point.times.*cpu / point.times.*gpu);
    if (lead <= 0) {
      from.reset();
    } else if (!from) {
      from =
          before ? std::exp(std::lerp(before->first, pixels, before->second / (before->second - lead))) : 0;
    }
    before = {pixels, lead};
  }
  return from;
}

std::string Scaling::summary() const {
  if (!estimate_label.empty())
    return "The estimate is flat while the launch takes most of the time. It is not a measurement, so no crossover is given.";
  if (setup.op == filter_name) return "A filter has no CPU version, so there is no crossover.";
  if (setup.origin != Origin::gpu)
    return "All of these are CPU times, so there is no crossover. A recording has GPU times.";
  if (done() < points.size()) return "Stopped early, so it is too soon to say where the GPU wins.";
  if (std::ranges::none_of(points, [](const ScalingPoint& point) { return point.times.kernel > 0; }))
    return "The kernel gave no right result, so there is nothing to compare.";
  return fmt::format(
      "Without copies, the kernel beats SIMD {}. With copies, it beats the plain loop {}, and SIMD {}.",
      winning_text(crossover(&Medians::kernel, &Medians::cpu_best), unit),
      winning_text(crossover(&Medians::round_trip, &Medians::cpu_plain), unit),
      winning_text(crossover(&Medians::round_trip, &Medians::cpu_best), unit));
}

Scaling start_scaling(const Plan& plan) {
  if (!plan.operation->uses_picture() && !plan.operation->takes_arrays())
    fail(Cause::bad_request,
         "{} does not use the picture, so its time does not depend on the picture's size.", plan.job.op);
  Scaling scaling{setup_of(plan), {}};
  scaling.setup.launch.grid.reset();
  if (plan.operation->takes_arrays()) scaling.unit = "cell";
  if (scales_by_n(*plan.operation)) {
    for (int side = 8; side <= 4096; side *= 2) scaling.points.push_back({{side, side}});
    return scaling;
  }
  const Size shape = plan.job.picture.size();
  for (int quarterings = 9; quarterings >= 0; --quarterings) {
    const double pixels = 7680.0 * 4320 / std::pow(4, quarterings);
    const double scale = std::sqrt(pixels / static_cast<double>(shape.pixels()));
    const auto side = [&](int length) {
      return static_cast<int>(std::clamp<double>(std::round(length * scale), 1, max_picture_side));
    };
    const Size size{side(shape.width), side(shape.height)};
    if (scaling.points.empty() || size.pixels() > scaling.points.back().size.pixels())
      scaling.points.push_back({size});
  }
  return scaling;
}

void measure_size(Scaling& scaling, std::size_t index, const Plan& plan, const Picture& picture,
                  const Services& services, const GpuModel* model, const std::stop_token& stop) {
  ScalingPoint& point = scaling.points[index];
  Timings timings;
  const auto failure = attempt([&] {
    RunRequest job = plan.job;
    job.arrays.clear();
    if (scales_by_n(*plan.operation)) {
      take_side(job, *plan.operation, point.size.width);
    } else {
      job.picture = resized(picture, point.size, {stop}).image;
    }
    job.launch.grid.reset();
    const PlanPtr sized = make_plan(job, services);
    Runner runner(services);
    const Result result = runner.check(sized, stop);
    timings.cpu_plain = runner.known_plain_time();
    if (timings.cpu_plain.empty()) timings.cpu_plain = runner.time_cpu(*sized, "plain", once_if_slow, stop);
    timings.cpu_best = runner.time_cpu(*sized, "best", usual_effort, stop);
    if (result.failure) throw Failure(*result.failure);
    if (!result.correct()) throw Failure(Cause::failed, verdict_text(result.verdict, *plan.operation));
    timings.kernel = sized->backend->time(*sized, Method::warm, once_if_slow, stop);
    timings.round_trip = sized->backend->time_round_trip(*sized, usual_effort);
    if (const auto estimate = estimate_of(sized, model, {stop})) {
      point.estimated_us = estimate->us;
      scaling.estimate_label = estimate->label();
    }
  });
  if (failure && (failure->cause() == Cause::cancelled || failure->cause() == Cause::device_lost))
    throw Failure(*failure);
  point.measured = true;
  point.times = medians_of(timings);
  if (failure) point.note = failure->message();
  if (std::max(point.times.cpu_plain, point.times.kernel) > last_size_us ||
      (failure && failure->cause() == Cause::out_of_memory))
    scaling.points.resize(index + 1);
}

}  // namespace warpglass
