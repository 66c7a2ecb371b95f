#include "app/cli/command_context.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "core/analysis/performance_text.hpp"

namespace warpglass::cli {
namespace {

Json why_json(const PerformanceReport& report, const Result& result) {
  Json json = job_json(result);
  json["device"] = report.setup.device;
  json["correct"] = result.correct();
  json["simulated"] = report.setup.origin == Origin::simulated;
  json["pass"] = report.launch_name;
  json["block"] = shape_json(report.block);
  json["grid"] = shape_json(report.grid);
  json["registers"] = report.registers != 0 ? Json(report.registers) : Json();
  json["shared_bytes"] = report.shared_bytes;
  json["resident_blocks"] = report.occupancy.blocks;
  json["occupancy"] = report.occupancy.share();
  json["occupancy_limit"] = report.occupancy.limit;
  json["waves"] = report.waves();
  json["idle_lanes"] = report.idle_lanes();
  json["sampled_blocks"] = report.sampled_blocks;
  json["load_sectors"] = std::llround(report.cost.load_sectors);
  json["store_sectors"] = std::llround(report.cost.store_sectors);
  json["sector_use"] = report.sector_use();
  json["conflict_ways"] = report.conflict_ways();
  json["bank_conflicts"] = std::llround(report.cost.bank_conflicts);
  json["operations_per_byte"] = report.arithmetic / report.bytes;
  json["ceiling_gb_per_s"] = figure_json(report.ceilings.gigabytes_per_second);
  json["ceiling_gflops"] = figure_json(report.ceilings.gigaflops);
  json["kernel_us"] = figure_json(report.kernel_us);
  json["bottleneck"] = report.bottleneck();
  return json;
}

}  // namespace

ExitStatus why_command(const Arguments& args) {
  const CommandContext context(args);
  const Result result = checked_for_study(context);
  const PerformanceReport report =
      explain(result.plan, context.model, args.exact ? 1e18 : usual_accesses, {});
  if (args.json) {
    print_json(why_json(report, result));
  } else {
    fmt::print("{}\n{}\n", report.setup.title(), report.setup.label());
    for (const WhyFigure& figure : figures_of(report))
      fmt::print("  {:<16}{:<10}{}\n", figure.name, figure.value, figure.note);
    fmt::print("{}\n", report.bottleneck());
  }
  return status_of(result);
}

}  // namespace warpglass::cli
