#include <cmath>

#include "app/cli/command_context.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "core/analysis/stepping/record_block.hpp"
#include "core/analysis/stepping/stepper.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass::cli {
namespace {

std::string json_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

// JSON has no number for a pointer, an infinity or a NaN, so those are text.
std::string value_json(const StepRecord& record, const Track& track, std::uint64_t bits) {
  const Field& field = track.field;
  const double number = number_of(field, bits);
  if (field.kind == Field::Kind::pointer || !std::isfinite(number))
    return json_text(value_text(record, track, bits, 9));
  if (field.type == ValueType::float64) return fmt::format("{}", number);
  return field.type >= ValueType::half ? fmt::format("{}", static_cast<float>(number))
                                       : field_text(field, bits, 0);
}

// It is printed as it is made, since a million steps as one document would take gigabytes.
void print_steps_json(Stepper& stepper) {
  const StepRecord& record = stepper.record();
  std::string head = json_text({{"kernel", record.launches[record.request.launch]},
                                {"grid", shape_json(record.grid)},
                                {"block", shape_json(record.block)},
                                {"block_index", shape_json(record.request.block)},
                                {"warp", record.steps[0].warp},
                                {"complete", record.early_end.empty()},
                                {"end", text_json(record.early_end)},
                                {"notes", record.notes}});
  head.pop_back();
  fmt::print("{},\"steps\":[", head);
  std::vector<std::string> cells(warp_size);
  for (std::size_t i = 0; i < record.steps.size(); ++i) {
    stepper.go_to(i);
    const LineStep& step = record.steps[i];
    const auto [file, line] = record.files.place_of(step.line);
    fmt::print("{}\n{{\"line\":{},\"file\":{},\"active\":{},\"barrier\":{},\"values\":{{", i == 0 ? "" : ",",
               line, json_text(text_json(file)), step.active, step.at_barrier != 0);
    for (const char* comma = ""; const std::uint32_t track : record.scopes[step.scope]) {
      std::optional<std::uint64_t> last;
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        const auto value = stepper.value(track, lane);
        if (value && value->bits == last) cells[lane] = cells[lane - 1];
        if (value && value->bits != last) cells[lane] = value_json(record, record.tracks[track], value->bits);
        if (!value) cells[lane] = "null";
        last = value ? std::optional(value->bits) : std::nullopt;
      }
      fmt::print("{}{}:[{}]", std::exchange(comma, ","), json_text(record.tracks[track].name),
                 joined(cells, ","));
    }
    fmt::print("}}}}");
  }
  fmt::print("\n]}}\n");
}

// Those that this step has set.
void print_new_values(const Stepper& stepper) {
  const StepRecord& record = stepper.record();
  for (const std::uint32_t track : record.scopes[record.steps[stepper.position()].scope]) {
    std::vector<std::string> cells;
    std::set<std::uint64_t> distinct;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const auto value = stepper.value(track, lane);
      const bool is_new = value && value->step == stepper.position();
      cells.push_back(is_new ? value_text(record, record.tracks[track], value->bits, 6) : "-");
      if (is_new) distinct.insert(value->bits);
    }
    while (!cells.empty() && cells.back() == "-") cells.pop_back();
    if (cells.empty()) continue;
    fmt::print("{:18}{} = {}\n", "", printable(record.tracks[track].name),
               distinct.size() == 1 ? cells.back() : joined(cells, " "));
  }
}

void print_lines(Stepper& stepper) {
  constexpr std::size_t most_steps = 2000;
  const StepRecord& record = stepper.record();
  const std::vector<std::string_view> lines = lines_of(record.source);
  fmt::print("{}, block {} of {}, warp {} of {}\nline  active    source, and what it sets in lanes 0 to 31\n",
             printable(record.launches[record.request.launch]), index_text(record.request.block, record.grid),
             shape_text(record.grid), record.steps[0].warp, record.warps());
  for (std::size_t i = 0; i < std::min(record.steps.size(), most_steps); ++i) {
    stepper.go_to(i);
    const LineStep& step = record.steps[i];
    const auto line = static_cast<std::size_t>(step.line - 1);
    fmt::print("{:>4}  {:08x}  {}\n", record.files.line_text(step.line), step.active,
               line < lines.size() ? source_excerpt(lines[line]) : "");
    print_new_values(stepper);
  }
  if (record.steps.size() > most_steps)
    fmt::print("and {} more, which --json lists\n",
               grouped(static_cast<double>(record.steps.size() - most_steps)));
  for (const std::string& note : record.notes) fmt::print("{}\n", note);
  if (!record.early_end.empty()) fmt::print("{}\n", record.early_end);
}

}  // namespace

ExitStatus step_command(const Arguments& args) {
  const CommandContext context(args);
  const PlanPtr plan = context.plan();
  status_of({.plan = plan, .failure = attempt([&] { check_analyzable(*plan); })});
  Stepper stepper(std::make_shared<const StepRecord>(
      BlockRecorder().record(*plan,
                             {.launch = context.launch.value_or(0),
                              .pixel = args.pixel,
                              .block = args.block_index.value_or(Dim3{0, 0, 0}),
                              .only_warp = args.warp.value_or(0)},
                             context.services, {})));
  (args.json ? print_steps_json : print_lines)(stepper);
  return stepper.record().has_failed ? wrong : right;
}

}  // namespace warpglass::cli
