#include "core/run/runner.hpp"

#include "core/base/parallel.hpp"
#include "core/run/channels.hpp"
#include "core/run/guard_bands.hpp"
#include "core/run/host_backend.hpp"

namespace warpglass {

void Runner::prepare_reference(const PlanPtr& plan, const std::stop_token& stop) {
  if (problem_.plan && problem_.plan->same_problem(*plan)) return;
  problem_ = {};
  if (plan->operation->is_filter()) {
    problem_.poison = first_poison;
    return;
  }
  const Variant& variant = *plan->variant;
  const BufferSet inputs = variant.input_pixel_bytes == sizeof(Pixel)
                               ? plan->inputs
                               : BufferSet(as_seen_with(plan->job.picture, variant.input_pixel_bytes));
  PageBuffer pages(plan->outputs.bytes());
  HostLauncher host;
  host.begin(stop);
  const Work work = plan->work(inputs.data(), pages.data());
  if (const auto& rows = plan->operation->reference_rows) {
    constexpr std::size_t rows_in_band = 4;
    parallel_for(static_cast<std::size_t>(work.height), rows_in_band,
                 [&](std::size_t begin, std::size_t end) {
                   rows(host, work, static_cast<int>(begin), static_cast<int>(end));
                 });
  } else {
    const double took_us = clock_us([&] { plan->operation->reference(host, work); });
    if (took_us > needs_no_warm_up_us) problem_.cpu_plain = {took_us};
  }
  for (std::size_t i = 0; variant.output_pixel_bytes != sizeof(Pixel) && i < plan->outputs.words(); ++i)
    static_cast<Pixel*>(pages.data())[i].a = alpha_for(*plan, i);
  problem_.reference = BufferSet(plan->outputs, std::move(pages));
  problem_.poison = choose_poison(problem_.reference, plan->operation->comparison.tolerance);
  if (const auto& bound_for = plan->operation->comparison.error_bound) problem_.error_bound = bound_for(work);
  problem_.plan = plan;
}

Result Runner::check(const PlanPtr& plan, const std::stop_token& stop) {
  Result result{.plan = plan, .failure = plan->refusal};
  if (result.failure) return result;
  result.failure = attempt([&] {
    if (const std::string reason = plan->variant->why_unavailable(); !reason.empty())
      throw Failure(Cause::unavailable, reason);
    prepare_reference(plan, stop);
    const Computed computed = plan->backend->compute(*plan, problem_.poison, stop);
    result.verdict = plan->operation->is_filter()
                         ? judge_filter(computed)
                         : judge(computed, problem_.reference, problem_.poison, plan->operation->comparison,
                                 plan->size, problem_.error_bound);
    result.reported_launches = computed.launches;
    result.child_launches = computed.child_launches;
    result.claimed_us = computed.claimed_us;
    result.prints = computed.prints;
    result.rerun = computed.rerun;
    result.outputs = computed.outputs;
    result.poison = problem_.poison;
  });
  return result;
}

Samples Runner::time_cpu(const Plan& plan, const std::string& variant, const Effort& effort,
                         const std::stop_token& stop) {
  const RunRequest& job = plan.job;
  if (!plan.operation->has_baselines() || (variant == "plain" && !plan.times_plain_loop())) return {};
  const PlanPtr on_cpu = make_plan({.picture = job.picture,
                                    .op = job.op,
                                    .variant = variant,
                                    .backend = "cpu",
                                    .settings = job.settings,
                                    .arrays = job.arrays},
                                   *services_);
  return on_cpu->backend->time(*on_cpu, Method::warm, effort, stop);
}

TimedResult Runner::run(const PlanPtr& plan, Method method, const Effort& effort) {
  TimedResult result{check(plan, {})};
  Timings& timings = result.timings;
  timings.method = method_for(*plan, method);
  if (result.failure) return result;
  result.failure = attempt([&] {
    Backend& backend = *plan->backend;
    timings.kernel = backend.time(*plan, timings.method, effort, {});
    timings.device_copy = backend.time_device_copy(*plan, timings.method, {});
    constexpr Effort brief{.least = 1, .most = 15};
    timings.empty_launch = backend.time_empty_launch(*plan, brief);
    if (plan->arithmetic() > 0) timings.peak_gigaflops = backend.ceilings().gigaflops;
    timings.round_trip = backend.time_round_trip(*plan, brief);
    if (problem_.cpu_plain.empty()) problem_.cpu_plain = time_cpu(*plan, "plain", brief, {});
    if (problem_.cpu_best.empty()) problem_.cpu_best = time_cpu(*plan, "best", {}, {});
    timings.cpu_plain = problem_.cpu_plain;
    timings.cpu_best = problem_.cpu_best;
  });
  return result;
}

}  // namespace warpglass
