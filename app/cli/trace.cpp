#include "app/cli/command_context.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/cli/result_text.hpp"
#include "core/analysis/replay/export.hpp"
#include "core/base/text.hpp"

namespace warpglass::cli {
namespace {

// Written as it goes: half a million blocks as a tree would take a gigabyte.
void print_trace_json(const Trace& trace, const Result& result) {
  const Schedule& schedule = trace.schedule;
  Json head = job_json(result);
  head["device"] = trace.setup.device;
  head["correct"] = result.correct();
  head["simulated"] = trace.simulated();
  head["multiprocessors"] = schedule.multiprocessors;
  head["tick_ns"] = trace.simulated() ? Json() : Json(schedule.tick_ns);
  head["span_ns"] = trace.span_ns();
  head["kernel_us"] = figure_json(trace.kernel_us);
  head["total_blocks"] = trace.layout.blocks();
  head["every"] = schedule.every;
  for (const LaidOutLaunch& launch : trace.layout.launches)
    head["passes"].push_back(
        {{"name", launch.name}, {"grid", shape_json(launch.grid)}, {"block", shape_json(launch.block)}});
  head["grid"] = shape_json(trace.layout.launches[0].grid);
  std::string text = head.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.pop_back();
  fmt::print("{},\"blocks\":[", text);
  for (std::uint32_t i = 0; i < schedule.runs.size(); ++i) {
    const BlockRun& run = schedule.runs[i];
    const std::size_t number = trace.layout.launch_of(i * schedule.every);
    const LaidOutLaunch& launch = trace.layout.launches[number];
    const Dim3 index = index_in(launch.grid, i * schedule.every - launch.first_block);
    fmt::print(R"({}{{"pass":{},"index":[{},{},{}],"sm":{},"start_ns":{},"end_ns":{}}})",
               i == 0 ? "\n" : ",\n", number, index.x, index.y, index.z, run.sm, run.start, run.end);
  }
  fmt::print("\n]}}\n");
}

void print_trace(const Replay& replay) {
  const Trace& trace = replay.trace();
  Samples durations;
  for (const BlockRun& run : replay.runs()) durations.push_back(run.end - run.start);
  fmt::print(
      "{}\n{}\n{} in {} on {} SMs; the median block lasts {}.\n", trace.setup.title(), replay.provenance(),
      counted(static_cast<double>(trace.layout.blocks()), "block"),
      trace.layout.launches.size() == 1 ? "one pass" : fmt::format("{} passes", trace.layout.launches.size()),
      trace.schedule.multiprocessors, nanoseconds_text(median(durations)));
  constexpr int rows = 12;
  std::array<double, rows> running{};
  const auto moment = [&](std::size_t row) {
    return replay.span_ns() * (static_cast<double>(row) + 0.5) / rows;
  };
  for (std::size_t row = 0; row < rows; ++row) running[row] = replay.running_at(moment(row));
  fmt::print("{:>9} {:>8}\n", "at", "running");
  for (std::size_t row = 0; row < rows; ++row) {
    fmt::print(
        "{:>10} {:>8}  {}\n", nanoseconds_text(moment(row)), grouped(running[row]),
        std::string(static_cast<std::size_t>(48 * running[row] / std::max(std::ranges::max(running), 1.0)),
                    '#'));
  }
}

}  // namespace

ExitStatus trace_command(const Arguments& args) {
  if (!args.output.empty()) {
    check_not_input(args.output, args);
    check_export_name(args.output);
  }
  const CommandContext context(args);
  const Result result = checked_for_study(context);
  const auto trace =
      std::make_shared<const Trace>(trace_of(result.plan, context.model, exports_animation(args.output), {}));
  if (!args.output.empty()) export_trace(trace, pictures_of(result), args.colouring, args.output);
  if (args.json) {
    print_trace_json(*trace, result);
  } else {
    print_trace(Replay(trace, args.colouring));
  }
  return status_of(result);
}

}  // namespace warpglass::cli
