#include "app/cli/command_context.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "core/analysis/costs/cause.hpp"
#include "core/analysis/performance_text.hpp"
#include "core/base/text.hpp"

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
  json["idle_lanes"] = report.cost.idle_lanes();
  json["sampled_blocks"] = report.sampled_blocks;
  json["load_sectors"] = std::llround(report.cost.load_sectors);
  json["store_sectors"] = std::llround(report.cost.store_sectors);
  json["sector_use"] = report.cost.sector_use();
  json["conflict_ways"] = report.cost.conflict_ways();
  json["bank_conflicts"] = std::llround(report.cost.bank_conflicts);
  json["operations_per_byte"] = report.arithmetic / report.bytes;
  json["ceiling_gb_per_s"] = figure_json(report.ceilings.gigabytes_per_second);
  json["ceiling_gflops"] = figure_json(report.ceilings.gigaflops);
  json["kernel_us"] = figure_json(report.kernel_us);
  json["empty_launch_us"] = figure_json(report.empty_launch_us);
  json["estimated_us"] = figure_json(report.estimate.us);
  json["estimate_checked"] = report.estimate.is_checked;
  json["limit"] = limit_name(report.estimate.terms.at(0).limit);
  for (const LimitTime& term : report.estimate.terms)
    json["terms_us"][limit_name(term.limit)] = std::round(term.us * 1000) / 1000;
  json["bottleneck"] = report.bottleneck();
  return json;
}

}  // namespace

ExitStatus why_command(const Arguments& args) {
  const CommandContext context(args);
  if (context.launch)
    fail(Cause::bad_request,
         "--launch picks a launch of a whole program. For a job, `why` covers all of its launches.");
  const Result result = checked_for_study(context);
  const PerformanceReport report =
      explain(result.plan, context.model, args.exact ? 1e18 : usual_accesses, {});
  if (args.json) {
    print_json(why_json(report, result));
  } else {
    fmt::print(
        "{}\n{}\n",
        result.plan->variant->program_bytes != 0 ? printable(report.launch_name) : report.setup.title(),
        report.setup.label());
    for (const WhyFigure& figure : figures_of(report))
      fmt::print("  {:<16}{:<10}{}\n", figure.name, figure.value, figure.note);
    if (report.kernel_us > 0)
      fmt::print("Measured, warm: {}; {}.\n", duration_text(report.kernel_us),
                 empty_launch_text(report.empty_launch_us, report.kernel_us));
    const Estimate& estimate = report.estimate;
    fmt::print("{}, cold: {}. Each limit alone would take:\n", estimate.label(), estimate_text(estimate.us));
    for (const LimitTime& term : estimate.terms) {
      const auto length = static_cast<std::size_t>(std::lround(40 * term.us / estimate.terms[0].us));
      if (length != 0)
        fmt::print("  {:<16}{:<10}{}\n", words_for(term.limit).name, estimate_text(term.us),
                   std::string(length, '#'));
    }
    if (report.sampled_blocks < report.grid.count())
      fmt::print("Counted from {} of {}; --exact runs them all.\n", grouped(report.sampled_blocks),
                 counted(report.grid.count(), "block"));
    fmt::print("{}\n", report.bottleneck());
  }
  return status_of(result);
}

}  // namespace warpglass::cli
