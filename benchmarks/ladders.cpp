// The best rung of each operation beside a device copy and the libraries, cold, on 4K noise.
//
// usage: ladders                                   the table of docs/benchmarks.md
//        ladders OP[:RADIUS] [BACKEND:]VARIANT[@BLOCK[@GRID]]...    those variants only, for tuning
#include <sstream>

#include "app/wiring.hpp"
#include "core/base/text.hpp"
#include "core/media/picture.hpp"
#include "core/run/runner.hpp"

namespace warpglass {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

class Table {
 public:
  // Every variant of the operation if none is named.
  void print(const std::string& operation, std::vector<std::string> variants) {
    const std::vector<std::string> parts = split(operation, ':');
    RunRequest job{even_, parts.at(0), "best", "cuda"};
    if (parts.size() > 1) job.settings["radius"] = std::stod(parts[1]);
    const bool whole_ladder = variants.empty();
    for (const Variant* variant : variants_on(job.op, "cuda")) {
      if (whole_ladder && variant->spec.kind != Kind::trap) variants.push_back(variant->name);
    }
    const PlanPtr best = make_plan(job, services_);
    const double copy = median(best->backend->time_device_copy(*best, Method::cold, effort));
    fmt::print("{} (copy {:.1f} us):", operation, copy);
    for (const std::string& variant : variants) print_time(variant, job, copy);
    job.picture = odd_;
    fmt::print("\n  at 3839 x 2159:");
    if (whole_ladder) variants = {"best"};
    for (const std::string& variant : variants) print_time(variant, job, copy);
    fmt::print("\n");
  }

 private:
  static constexpr Effort effort{.least = 5, .most = 200, .budget_us = 100'000};

  void print_time(const std::string& request, RunRequest job, double copy) {
    const std::vector<std::string> parts = split(request, '@');
    const std::vector<std::string> names = split(parts.at(0), ':');
    job.variant = names.back();
    if (names.size() > 1) job.backend = names[0];
    if (parts.size() > 1) job.launch.block = parse_shape(parts[1], "the block");
    if (parts.size() > 2) job.launch.grid = parse_shape(parts[2], "the grid");
    const PlanPtr plan = make_plan(job, services_);
    const Result result = runner_.check(plan, {});
    if (!result.correct()) {
      fmt::print("  {} [{}]", request,
                 result.failure ? result.failure->message() : verdict_text(result.verdict, *plan->operation));
      return;
    }
    const double time = median(plan->backend->time(*plan, Method::cold, effort, {}));
    fmt::print("  {} {:.1f} ({:.2f}x)", request, time, time / copy);
  }

  Services services_ = make_services();
  Runner runner_{services_};
  Image even_ = open_picture(Pattern::noise, Size{3840, 2160}).image;
  Image odd_ = open_picture(Pattern::noise, Size{3839, 2159}).image;
};

}  // namespace
}  // namespace warpglass

int main(int argc, char** argv) {
  const auto failure = warpglass::attempt([&] {
    warpglass::Table table;
    if (argc > 1) {
      table.print(argv[1], {argv + 2, argv + argc});
      return;
    }
    for (const char* operation : {"gray", "blur:4", "blur:7", "blur:16", "sobel", "median:1", "median:2",
                                  "transpose", "stats", "equalize", "sort"}) {
      table.print(operation, {});
    }
  });
  if (failure) std::fputs(failure->what(), stderr);
  return failure ? 3 : 0;
}
