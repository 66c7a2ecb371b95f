// Estimates jobs for the H100, with no GPU. estimates.py feeds it and judges its answers.
//
// It reads lines as cold_times prints them. It adds the estimate, the seconds that it took, and each term.
#include <fmt/format.h>

#include <iostream>
#include <ranges>

#include "app/wiring.hpp"
#include "core/analysis/performance_report.hpp"
#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "core/media/picture.hpp"

namespace warpglass {
namespace {

void estimate_lines() {
  const Services services = make_services("emulator");
  Image picture;
  for (std::string line; std::getline(std::cin, line);) {
    std::vector<std::string> cells;
    for (const auto cell : std::views::split(line, '\t'))
      std::erase(cells.emplace_back(cell.begin(), cell.end()), ' ');
    const Size size = parse_size(cells.at(2), "The size");
    if (!picture || picture.size() != size) picture = open_picture(Pattern::sample, size).image;
    RunRequest job{picture, cells[0], cells[1], "emulator"};
    if (cells.at(3) != "default") job.launch.block = parse_shape(cells[3], "The block");
    if (cells.at(4) != "auto") job.launch.grid = parse_shape(cells[4], "The grid");
    Estimate estimate;
    const double took_us = clock_us([&] {
      if (const auto failure =
              attempt([&] { estimate = estimate_of(make_plan(job, services), nullptr, {}).value(); }))
        estimate.cause = failure->message();
    });
    fmt::print("{}\t{:.2f}\t{:.3f}\t{}", line, estimate.us, took_us / 1e6, estimate.cause);
    for (const LimitTime& term : estimate.terms) fmt::print("\t{}={:.2f}", limit_name(term.limit), term.us);
    fmt::print("\n");
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace warpglass

int main() {
  const auto failure = warpglass::attempt(warpglass::estimate_lines);
  if (failure) std::fputs(failure->what(), stderr);
  return failure ? 3 : 0;
}
