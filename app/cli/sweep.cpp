#include "app/cli/command_context.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/cli/result_text.hpp"
#include "core/base/text.hpp"
#include "core/run/launch_check.hpp"

namespace warpglass::cli {
namespace {

using State = SweepPoint::State;

Json sweep_json(const Sweep& sweep, const std::vector<TimedResult>& results, double took_us) {
  Json json{{"results", Json::array()},
            {"best", nullptr},
            {"estimated_best", nullptr},
            {"grid_results", Json::array()},
            {"skipped", Json::array()}};
  // `best` and the ties are about kernel_us, whatever else there is.
  Sweep measured = sweep;
  measured.estimate_label.clear();
  for (std::size_t i = 0; i < results.size(); ++i) {
    const SweepPoint& point = sweep.points[i];
    if (point.state == State::refused) {
      json["skipped"].push_back({{"block", shape_json(point.block)},
                                 {"grid", point.grid ? shape_json(*point.grid) : Json()},
                                 {"reason", point.note}});
      continue;
    }
    Json result = result_json(results[i]);
    result["ties_with_best"] = measured.ties(measured.points[i]);
    if (&measured.points[i] == measured.best()) json["best"] = result;
    if (sweep.is_estimated() && &point == sweep.best()) json["estimated_best"] = result;
    json[point.grid ? "grid_results" : "results"].push_back(std::move(result));
  }
  json["took_ms"] = figure_json(took_us / 1e3);
  return json;
}

void print_points(const Sweep& sweep, bool of_grids) {
  std::vector<SweepPoint> points = sweep.points;
  std::erase_if(points, [&](const SweepPoint& point) { return point.grid.has_value() != of_grids; });
  if (points.empty()) return;
  if (!of_grids)
    std::ranges::stable_sort(
        points, {}, [&](const SweepPoint& point) { return std::pair(point.state, sweep.time_of(point)); });
  fmt::print("{:<14}{:>9}{:>9}\n", of_grids ? "grid" : "block", sweep.is_estimated() ? "estimate" : "median",
             "x best");
  for (const SweepPoint& point : points) {
    const std::string shape = shape_text(point.grid.value_or(point.block));
    if (point.state != State::right) {
      fmt::print("{:<14}{}. {}\n", shape, point.state == State::wrong ? "wrong, so not ranked" : "not run",
                 point.note);
      continue;
    }
    const double best_us = sweep.time_of(*sweep.best(of_grids));
    const std::string tie = sweep.ties(point) ? fmt::format("  {}", sweep.tie_words()) : "";
    fmt::print("{:<14}{:>9}{:>9}{}\n", shape, sweep.time_text(point),
               ratio_text(sweep.time_of(point) / best_us),
               sweep.time_of(point) == best_us ? "  fastest" : tie);
  }
}

}  // namespace

ExitStatus sweep_command(const Arguments& args) {
  const CommandContext context(args);
  const PlanPtr plan = context.plan();
  Sweep sweep = start_sweep(*plan);
  say(fmt::format("timing {}", counted(static_cast<double>(sweep.points.size()), "configuration")));
  if (sweep.points.size() < 30)
    say(fmt::format("{} is written for {}; textbook takes any shape", plan->job.variant,
                    rules_text(plan->variant->spec.rules)));
  Runner runner(context.services);
  std::vector<TimedResult> results;
  const double took_us = clock_us([&] {
    for (std::size_t i = 0; i < sweep.points.size(); ++i)
      results.push_back(measure_point(sweep, i, *plan, runner, args.repeat ? args.effort() : sweep_effort,
                                      context.model, {}));
  });
  if (std::ranges::all_of(results, [](const TimedResult& result) { return result.failure.has_value(); }))
    return status_of(results.back());
  if (args.json) {
    print_json(sweep_json(sweep, results, took_us));
  } else {
    const std::string measured = plan->on_gpu() ? "warm" : "CPU times, not a GPU's";
    fmt::print("{}; {}\n", job_title(*plan, true), sweep.is_estimated() ? sweep.estimate_label : measured);
    print_points(sweep, false);
    print_points(sweep, true);
  }
  return sweep.best() != nullptr ? right : wrong;
}

}  // namespace warpglass::cli
