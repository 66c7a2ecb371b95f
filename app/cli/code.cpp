#include "app/cli/command_context.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "core/analysis/performance_report.hpp"
#include "core/analysis/performance_text.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass::cli {
namespace {

Json listing_json(const CodeListing& listing) {
  const KernelCode& code = listing.code;
  Json json{{"kernel", listing.launches[listing.launch]},
            {"gpu", listing.gpu},
            {"architecture", listing.architecture},
            {"registers", code.registers != 0 ? Json(code.registers) : Json()},
            {"spilled_bytes", code.registers != 0 ? Json(code.spilled_bytes) : Json()},
            {"stack_bytes", code.registers != 0 ? Json(code.stack_bytes) : Json()},
            {"sampled_blocks", listing.sampled_blocks},
            {"lines", Json::array()},
            {"sass_reason", text_json(code.why_no_sass)}};
  for (const LineCost& line : listing.lines)
    json["lines"].push_back({{"line", listing.files.place_of(line.line).line},
                             {"file", text_json(listing.files.place_of(line.line).file)},
                             {"instructions", std::llround(line.instructions)},
                             {"sectors", std::llround(line.sectors)},
                             {"conflict_ways", line.conflict_ways},
                             {"idle_lanes", std::round(line.idle_lanes * 1000) / 1000}});
  for (const auto& [name, lines] : {std::pair{"ptx", &code.ptx}, {"sass", &code.sass}}) {
    std::string text;
    Json& sources = json[std::string(name) + "_lines"] = Json::array();
    for (const CodeLine& line : *lines) {
      text += line.text + '\n';
      sources.push_back(line.line != 0 && listing.files.place_of(line.line).file.empty() ? Json(line.line)
                                                                                         : Json());
    }
    json[name] = text_json(text);
  }
  return json;
}

void print_code(const char* title, const std::vector<CodeLine>& lines, const SourceMap& files) {
  fmt::print("\nline  {}\n", title);
  for (const CodeLine& line : lines)
    fmt::print("{:>4}  {}\n", line.line != 0 ? files.line_text(line.line) : "", printable(line.text));
}

void print_listing(const CodeListing& listing) {
  fmt::print("{}, for {} (sm_{}): {}\n{}\n\nline{:>14}{:>12}{:>6}{:>6}  source\n",
             printable(listing.launches[listing.launch]), printable(listing.gpu), listing.architecture,
             registers_text(listing.code), sample_text(listing), "instructions", "sectors", "ways", "idle");
  const std::vector<std::string_view> source = lines_of(listing.source);
  for (const LineCost& cost : listing.lines) {
    const auto line = static_cast<std::size_t>(cost.line - 1);
    fmt::print("{:>4}{:>14}{:>12}{:>6}{:>6}  {}\n", listing.files.line_text(cost.line),
               grouped(cost.instructions), cost.sectors > 0 ? grouped(cost.sectors) : "",
               cost.conflict_ways > 1 ? std::to_string(cost.conflict_ways) : "",
               cost.idle_lanes >= 0.005 ? percent_text(cost.idle_lanes) : "",
               line < source.size() ? source_excerpt(source[line]) : "");
  }
  print_code("PTX", listing.code.ptx, listing.files);
  if (!listing.code.sass.empty()) print_code("SASS", listing.code.sass, listing.files);
  if (listing.code.sass.empty()) fmt::print("\n{}\n", listing.code.why_no_sass);
}

}  // namespace

ExitStatus code_command(const Arguments& args) {
  const CommandContext context(args);
  const PlanPtr plan = context.plan();
  status_of({.plan = plan, .failure = attempt([&] { check_analyzable(*plan); })});
  const CodeListing listing = plan->analyzer->code(*plan, gpu_for(*plan, context.model), context.launch, {});
  if (args.json) {
    print_json(listing_json(listing));
  } else {
    print_listing(listing);
  }
  return right;
}

}  // namespace warpglass::cli
