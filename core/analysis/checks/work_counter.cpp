#include "core/analysis/checks/work_counter.hpp"

#include <algorithm>
#include <bit>

#include "core/model/launch_analyzer.hpp"

namespace warpglass {
namespace {

// The different pieces of that size in which the lanes' accesses start.
std::vector<std::int64_t> pieces_touched(const Access& access, std::int64_t bytes) {
  std::vector<std::int64_t> pieces;
  for_lanes(access.lanes, [&](unsigned lane) { pieces.push_back(access.offset(lane) / bytes); });
  std::ranges::sort(pieces);
  pieces.erase(std::ranges::unique(pieces).begin(), pieces.end());
  return pieces;
}

}  // namespace

void WorkCounter::access(const WarpState& /*warp*/, const Instruction& /*by*/, const Access& access) {
  if (access.outside) return;
  const int lanes = std::popcount(access.lanes);
  if (is_global(access.region->space)) {
    at(std::array{Count::global_reads, Count::global_writes,
                  Count::global_atomics}[static_cast<std::size_t>(access.use)]) += lanes;
    bytes_used_ += static_cast<double>(pieces_touched(access, access.bytes).size() * access.bytes);
    sector_bytes_ += static_cast<double>(pieces_touched(access, sector_bytes).size() * sector_bytes);
  } else if (access.region->space == Space::shared) {
    at(Count::shared_accesses) += lanes;
    // A wide access takes several banks, and as many turns even without a conflict.
    const std::int64_t width = std::max(access.bytes, 4U);
    std::array<int, bank_count> turns{};
    for (const std::int64_t piece : pieces_touched(access, width))
      ++turns[static_cast<std::size_t>(piece * width / 4 % bank_count)];
    at(Count::bank_conflicts) +=
        static_cast<double>(std::max<std::int64_t>(0, std::ranges::max(turns) - width / 4));
  }
}

std::vector<double> WorkCounter::counts() const {
  std::vector<double> all(counts_.begin(), counts_.end());
  all[static_cast<std::size_t>(Count::sector_use)] = sector_bytes_ > 0 ? bytes_used_ / sector_bytes_ : 1;
  return all;
}

}  // namespace warpglass
