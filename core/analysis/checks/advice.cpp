#include "core/analysis/checks/advice.hpp"

#include <algorithm>
#include <cmath>
#include "core/analysis/accesses/warp_log.hpp"
#include "core/analysis/costs/cost_counter.hpp"
#include "core/analysis/requests.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

// Between the first few lanes, which are neighbours in x for nearly every block.
bool has_even_stride(const Request& request) {
  const auto& at = request.offsets;
  if (std::ranges::count(at.begin(), at.begin() + 8, Request::idle) != 0) return true;
  return std::ranges::all_of(std::array{2U, 3U, 4U, 5U, 6U, 7U},
                             [&](unsigned lane) { return at[lane] - at[lane - 1] == at[1] - at[0]; });
}

std::optional<Finding> advice_on(const WarpLog::Stream& stream, Size size) {
  const Request request = stream.request(0);
  const std::vector<Sector> sectors = sectors_of(request);
  const std::string subject = fmt::format("{}a warp's {} of `{}`{} ", at_size(size), use_name(request.use),
                                          request.buffer, on_line(request.line));
  Finding finding{FindingKind::uncoalesced,
                  "",
                  request.line,
                  static_cast<double>(sectors.size()),
                  {},
                  {},
                  size,
                  {},
                  request.buffer};
  if (request.space == Space::shared) {
    finding.kind = FindingKind::bank_conflict;
    finding.count = conflict_ways(request);
    finding.message =
        subject +
        fmt::format(
            "has a {}-way bank conflict. Padding each row of the array by one element usually fixes it.",
            finding.count);
    return finding.count >= 4 && request.use != Use::atomic ? std::optional(finding) : std::nullopt;
  }
  finding.message =
      subject +
      fmt::format(
          "moves {}. {}", cost_text(request),
          has_even_stride(request)
              ? "Make threadIdx.x move along a row, so that neighbouring threads take neighbouring pixels."
              : "Neighbouring threads use scattered places. If the job needs that, a square block keeps them closest together.");
  return sectors.size() > 6 && bytes_used(sectors) * 3 <= std::ssize(sectors) * sector_bytes
             ? std::optional(finding)
             : std::nullopt;
}

}  // namespace

Findings advise(OpenLaunch& open, Size size) {
  const Launch& launch = open.launch;
  Findings findings;
  Cost cost;
  for (const unsigned part : {3U, 4U, 5U}) {
    // Well inside the picture.
    const std::size_t block = number_in(launch.grid, {launch.grid.x / part, launch.grid.y / part, 0});
    cost += CostCounter(HUGE_VAL).record(open, block);
    WarpLog log(0, 1);
    open.run_block(block, log);
    for (const WarpLog::Stream& stream : log.streams) {
      if (auto finding = advice_on(stream, size)) findings.push_back(std::move(*finding));
    }
  }
  const double idle = 1 - cost.lane_instructions / std::max(cost.warp_instructions * warp_size, 1.0);
  if (idle < 0.3 || cost.warp_instructions == 0) return findings;
  const auto threads = static_cast<unsigned>(launch.block.count());
  const std::string cause =
      threads % warp_size != 0
          ? fmt::format("A warp has 32 threads, and a block has {}; make it a multiple of 32.",
                        counted(threads, "thread"))
          : "Threads of one warp take different branches.";
  findings.push_back({FindingKind::idle_lanes,
                      fmt::format("{}{} of the lanes stand idle{}. {}", at_size(size), percent_text(idle),
                                  on_line(launch.line), cause),
                      launch.line,
                      0,
                      {},
                      {},
                      size});
  return findings;
}

}  // namespace warpglass
