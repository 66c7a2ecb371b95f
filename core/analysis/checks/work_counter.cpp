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

std::size_t WorkCounter::cell_bytes(const Access& access) const {
  std::size_t bytes = 4;  // of the submission's own memory, whose type is not known
  if (access.region->space == Space::input) {
    for (const Buffer& input : plan_->inputs.buffers()) {
      if (input.type().name == access.region->name) bytes = bytes_of(input.type().element);
    }
  } else if (access.region->space == Space::output) {
    for (const BufferType& output : plan_->outputs.types()) {
      if (std::cmp_less_equal(output.offset, access.offset(first_lane(access.lanes))))
        bytes = bytes_of(output.element);
    }
  }
  return bytes;
}

void WorkCounter::access(const WarpState& /*warp*/, const Instruction& /*by*/, const Access& access) {
  if (access.outside) return;
  const int lanes = std::popcount(access.lanes);
  if (is_global(access.region->space)) {
    // In cells, so that neither a wide load nor a pixel's four channels change the count.
    const double cells = lanes * static_cast<double>(access.bytes) / static_cast<double>(cell_bytes(access));
    if (access.use == Use::atomic) at(Count::global_atomics) += lanes;
    if (access.use == Use::write) at(Count::global_writes) += cells;
    // An atomic is also a way to read an input.
    if (access.use == Use::read || (access.use == Use::atomic && access.region->space == Space::input))
      at(Count::global_reads) += cells;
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
