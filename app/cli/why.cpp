#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/cli/order.hpp"
#include "core/analysis/why_text.hpp"

namespace warpglass::cli {
namespace {

Json why_json(const Why& why, const Result& result) {
  Json json = job_json(result);
  json["device"] = why.setup.device;
  json["correct"] = result.correct();
  json["simulated"] = why.setup.origin == Origin::simulated;
  json["pass"] = why.pass_name;
  json["block"] = shape_json(why.block);
  json["grid"] = shape_json(why.grid);
  json["registers"] = why.registers != 0 ? Json(why.registers) : Json();
  json["shared_bytes"] = why.shared_bytes;
  json["resident_blocks"] = why.occupancy.blocks;
  json["occupancy"] = why.occupancy.share();
  json["occupancy_limit"] = why.occupancy.limit;
  json["waves"] = why.waves();
  json["idle_lanes"] = why.idle_lanes();
  json["sampled_blocks"] = why.sampled_blocks;
  json["load_sectors"] = std::llround(why.cost.load_sectors);
  json["store_sectors"] = std::llround(why.cost.store_sectors);
  json["sector_use"] = why.sector_use();
  json["conflict_ways"] = why.conflict_ways();
  json["operations_per_byte"] = why.arithmetic / why.bytes;
  json["ceiling_gb_per_s"] = figure_json(why.ceilings.gigabytes_per_second);
  json["ceiling_gflops"] = figure_json(why.ceilings.gigaflops);
  json["kernel_us"] = figure_json(why.kernel_us);
  json["bottleneck"] = why.bottleneck();
  return json;
}

}  // namespace

ExitStatus why_command(const Arguments& args) {
  const Order order(args);
  const Result result = checked_for_study(order);
  const Why why = explain(result.plan, order.model, args.exact ? 1e18 : usual_accesses, {});
  if (args.json) {
    print_json(why_json(why, result));
  } else {
    fmt::print("{}\n{}\n", why.setup.title(), why.setup.label());
    for (const WhyFigure& figure : figures_of(why))
      fmt::print("  {:<16}{:<10}{}\n", figure.name, figure.value, figure.note);
    fmt::print("{}\n", why.bottleneck());
  }
  return status_of(result);
}

}  // namespace warpglass::cli
