#include "app/cli/command_context.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "core/analysis/costs/estimate.hpp"
#include "core/base/text.hpp"

namespace warpglass::cli {
namespace {

Json scaling_json(const Scaling& scaling, const Plan& plan) {
  Json json = job_json(plan, plan.launches);
  json["method"] = method_name(method_for(plan, Method::warm));
  for (const ScalingPoint& point : scaling.points) {
    json["sizes"].push_back({{"width", point.size.width},
                             {"height", point.size.height},
                             {"cpu_plain_us", figure_json(point.times.cpu_plain)},
                             {"cpu_best_us", figure_json(point.times.cpu_best)},
                             {"kernel_us", figure_json(point.times.kernel)},
                             {"round_trip_us", figure_json(point.times.round_trip)},
                             {"estimated_us", figure_json(point.estimated_us)},
                             {"reason", text_json(point.note)}});
  }
  for (const auto& [name, series] :
       {std::pair{"kernel_wins_from", &Medians::kernel}, {"round_trip_wins_from", &Medians::round_trip}}) {
    const auto pixels = scaling.crossover(series, &Medians::cpu_best);
    json[name] = pixels ? Json(std::llround(*pixels)) : Json();
  }
  return json;
}

void print_scaling(const Scaling& scaling) {
  const auto text = [](double time_us) { return time_us > 0 ? duration_text(time_us) : "-"; };
  fmt::print("{} {}. {}\n", scaling.setup.op, scaling.setup.variant, scaling.setup.label());
  const bool is_estimated = !scaling.estimate_label.empty();
  if (is_estimated) fmt::print("≈ marks an estimate. {}.\n", scaling.estimate_label);
  fmt::print("{:<14}{:>{}}{:>12}{:>12}{:>12}{:>13}\n", "size", is_estimated ? "estimate" : "",
             is_estimated ? 12 : 0, "CPU, plain", "CPU, SIMD",
             scaling.setup.origin == Origin::emulated ? "emulated" : "kernel", "with copies");
  for (const auto& [size, measured, times, note, estimated_us] : scaling.points) {
    fmt::print("{:<14}{:>{}}{:>12}{:>12}{:>12}{:>13}{}\n", size_text(size),
               estimated_us > 0 ? estimate_text(estimated_us) : "", is_estimated ? 12 : 0,
               text(times.cpu_plain), text(times.cpu_best), text(times.kernel), text(times.round_trip),
               note.empty() ? "" : "  " + note);
  }
  fmt::print("{}\n", scaling.summary());
}

}  // namespace

Scaling measure_scaling(const CommandContext& context, const Plan& plan) {
  Scaling scaling = start_scaling(plan);
  while (scaling.done() < scaling.points.size()) {
    say("timing " + size_text(scaling.points[scaling.done()].size));
    measure_size(scaling, scaling.done(), plan, context.picture, context.services, context.model, {});
  }
  return scaling;
}

ExitStatus scaling_command(const Arguments& args) {
  const CommandContext context(args);
  const PlanPtr plan = context.plan();
  if (plan->refusal && plan->refusal->cause() == Cause::invalid_launch) throw Failure(*plan->refusal);
  const Scaling scaling = measure_scaling(context, *plan);
  if (args.json) {
    print_json(scaling_json(scaling, *plan));
  } else {
    print_scaling(scaling);
  }
  return std::ranges::any_of(scaling.points, [](const ScalingPoint& point) { return point.times.kernel > 0; })
             ? right
             : wrong;
}

}  // namespace warpglass::cli
