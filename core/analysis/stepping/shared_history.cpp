#include "core/analysis/stepping/shared_history.hpp"

#include <algorithm>

namespace warpglass {

SharedHistory::SharedHistory(const StepRecord& record) : record_(&record) {
  for (const RecordedArray& array : record.arrays) {
    if (array.space == Space::shared) bytes_ = std::max(bytes_, array.place + array.bytes);
  }
  const std::vector<SharedWrite>& writes = record.shared_writes;
  std::vector<std::uint32_t> writers(bytes_, unwritten);
  auto barrier = record.barriers.begin();
  std::uint32_t first_of_step = 0;
  for (std::uint32_t i = 0; i < writes.size(); ++i) {
    const SharedWrite& write = writes[i];
    if (write.step != writes[first_of_step].step) first_of_step = i;
    const bool after_barrier = barrier != record.barriers.end() && *barrier <= write.step;
    while (barrier != record.barriers.end() && *barrier <= write.step) ++barrier;
    const auto is_of_this_round = [&](std::uint32_t place) {
      const std::uint32_t writer = place < bytes_ ? writers[place] : unwritten;
      return writer != unwritten && writer >= starts_.back() && writer < first_of_step &&
             record.steps[writes[writer].step].warp == record.steps[write.step].warp;
    };
    if (starts_.empty() || after_barrier || std::ranges::any_of(write.sources, is_of_this_round))
      starts_.push_back(first_of_step);
    writers.at(write.place) = i;
  }
}

std::vector<SharedHistory::Round> SharedHistory::rounds_until(std::size_t step, std::size_t count) const {
  const std::span<const SharedWrite> writes = record_->shared_writes;
  const auto end = static_cast<std::size_t>(std::ranges::upper_bound(writes, step, {}, &SharedWrite::step) -
                                            writes.begin());
  const auto begun = static_cast<std::size_t>(std::ranges::lower_bound(starts_, end) - starts_.begin());
  std::vector<std::uint32_t> writers(bytes_, unwritten);
  if (begun == 0) return {{0, {}, writers}};
  std::vector<Round> rounds;
  std::size_t applied = 0;
  for (std::size_t round = begun - std::min(count, begun); round < begun; ++round) {
    const std::size_t last = round + 1 < begun ? starts_[round + 1] : end;
    for (; applied < last; ++applied) {
      for (unsigned byte = 0; byte < writes[applied].bytes; ++byte)
        writers.at(writes[applied].place + byte) = static_cast<std::uint32_t>(applied);
    }
    rounds.push_back({round, writes.subspan(starts_[round], last - starts_[round]), writers});
  }
  return rounds;
}

std::optional<std::uint64_t> SharedHistory::bits_at(const Round& round, std::size_t place,
                                                    std::size_t bytes) const {
  std::uint64_t bits = 0;
  for (std::size_t byte = 0; byte < bytes; ++byte) {
    if (place + byte >= bytes_ || round.writers[place + byte] == unwritten) return std::nullopt;
    const SharedWrite& write = record_->shared_writes[round.writers[place + byte]];
    bits |= std::uint64_t{write.value >> 8 * (place + byte - write.place) & 255U} << 8 * byte;
  }
  return bits;
}

}  // namespace warpglass
