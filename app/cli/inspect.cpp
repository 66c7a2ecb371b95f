#include "app/cli/commands.hpp"

#include <fmt/ranges.h>

#include "app/cli/command_context.hpp"
#include "app/cli/json.hpp"
#include "app/cli/result_text.hpp"
#include "core/analysis/requests.hpp"
#include "core/base/text.hpp"

namespace warpglass::cli {
namespace {

std::size_t cells_in(const std::vector<PixelRun>& runs) {
  std::size_t cells = 0;
  for (const PixelRun& run : runs) cells += static_cast<std::size_t>(run.length);
  return cells;
}

Json request_json(const Request& request) {
  const bool shared = request.space == Space::shared;
  const std::vector<Sector> sectors = sectors_of(request);
  return {{"line", request.line},
          {"buffer", request.buffer},
          {"shared", shared},
          {"use", use_name(request.use)},
          {"bytes", request.bytes},
          {"lanes", warp_size - std::ranges::count(request.offsets, Request::idle)},
          {"repeats", request.repeats},
          {"sectors", shared ? Json() : Json(sectors.size())},
          {"bytes_used", shared ? Json() : Json(bytes_used(sectors))},
          {"conflict_ways", shared ? Json(conflict_ways(request)) : Json()}};
}

Json inspection_json(const Inspection& found, const Result& result) {
  const auto if_found = [&](const Json& value) { return found.found ? value : Json(); };
  Json json = job_json(result);
  json["correct"] = result.correct();
  json["pixel"] = {found.pixel.x, found.pixel.y};
  json["pass"] = if_found(found.launch_index);
  json["block_index"] = if_found(shape_json(found.block_index));
  json["thread_index"] = if_found(shape_json(found.thread_index));
  json["warp"] = if_found(found.warp);
  json["lane"] = if_found(found.lane);
  json["sectors_read"] = if_found(found.sectors_read);
  json["sectors_written"] = if_found(found.sectors_written);
  json["spare_threads"] = if_found(found.spare_threads);
  json["arithmetic"] = found.arithmetic;
  const auto [input, output] = values_at(result, found.pixel);
  json["input"] = input.empty() ? Json() : Json(input);
  json["output"] = output.empty() ? Json() : Json(output);
  json["reads"] = Json::object();
  for (const ArrayReads& reads : found.reads)
    json["reads"][reads.buffer] = {{"by_thread", cells_in(reads.by_thread)},
                                   {"by_block", cells_in(reads.by_block)}};
  json["requests"] = Json::array();
  for (const auto& request : found.requests) json["requests"].push_back(request_json(request));
  return json;
}

void print_inspection(const Inspection& found, const Result& result) {
  fmt::print("{}\n", job_title(*result.plan, true));
  const char* verb = found.by_reading ? "read" : "written";
  const char* noun = result.plan->operation->takes_arrays() ? "Cell" : "Pixel";
  if (!found.found) {
    fmt::print("{} ({}, {}) is {} by no thread.\n", noun, found.pixel.x, found.pixel.y, verb);
    return;
  }
  fmt::print("{} ({}, {}) is {} in {} by blockIdx {}, threadIdx {}: warp {}, lane {}.\n", noun, found.pixel.x,
             found.pixel.y, verb, printable(found.launch.name),
             index_text(found.block_index, found.launch.grid),
             index_text(found.thread_index, found.launch.block), found.warp, found.lane);
  for (const std::string& line : found.arithmetic) fmt::print("  {}\n", line);
  const auto [input, output] = values_at(result, found.pixel);
  if (!input.empty()) fmt::print("  in  {}\n", fmt::join(input, " "));
  if (!output.empty()) fmt::print("  out {}\n", fmt::join(output, " "));
  for (const ArrayReads& reads : found.reads) {
    if (!reads.by_block.empty())
      fmt::print("  of {}, the thread reads {} and its block {}\n", reads.buffer,
                 counted(static_cast<double>(cells_in(reads.by_thread)), "cell"),
                 grouped(static_cast<double>(cells_in(reads.by_block))));
  }
  if (found.spare_threads != 0)
    fmt::print("The block has {}.\n", counted(found.spare_threads, "spare thread"));
  fmt::print(
      "In all, its warp reads {} of the input and writes {} of the output. As recorded on the interpreter:\n",
      counted(static_cast<double>(found.sectors_read), "32-byte sector"), found.sectors_written);
  for (const auto& request : found.requests) {
    fmt::print(
        "  line {:<4}{:<7}{:<10} {}{}\n", request.line, use_name(request.use), printable(request.buffer),
        cost_text(request),
        request.repeats > 1 ? fmt::format("; {} times", grouped(static_cast<double>(request.repeats))) : "");
  }
}

}  // namespace

ExitStatus inspect_command(const Arguments& args) {
  const CommandContext context(args);
  const Result result = checked_for_study(context);
  const Inspection found = result.plan->analyzer->inspect(*result.plan, args.pixel.value(), {});
  if (args.json) {
    print_json(inspection_json(found, result));
  } else {
    print_inspection(found, result);
  }
  return status_of(result);
}

}  // namespace warpglass::cli
