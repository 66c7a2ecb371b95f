#include "core/analysis/costs/cost_counter.hpp"

#include <algorithm>

#include "core/analysis/accesses/warp_log.hpp"
#include "core/analysis/requests.hpp"

namespace warpglass {
namespace {

constexpr std::size_t l1_sectors = 4096;
constexpr int sectors_in_line = 4;
// L2 takes longer over a floating-point atomic than over an integer's.
constexpr double float_atomic_turns = 2.5;

// Sorted.
std::vector<std::int64_t> offsets_of(const Access& access) {
  std::vector<std::int64_t> offsets;
  for_lanes(access.lanes, [&](unsigned lane) { offsets.push_back(access.offset(lane)); });
  std::ranges::sort(offsets);
  return offsets;
}

int distinct_offsets(const Access& access) {
  std::vector<std::int64_t> offsets = offsets_of(access);
  return static_cast<int>(std::ranges::unique(offsets).begin() - offsets.begin());
}

// Lanes that add a constant to one word are served together. Any others take turns at it.
int shared_atomic_turns(const Instruction& by, const Access& access, int ways) {
  if (by.sources[1].constant && by.arithmetic == 0) return 2 * ways;
  std::array<int, bank_count> in_bank{};
  for_lanes(access.lanes,
            [&](unsigned lane) { ++in_bank[static_cast<std::size_t>(bank_of(access.offset(lane)))]; });
  return (by.arithmetic != 0 || access.bytes > 4 ? 4 : 2) * std::ranges::max(in_bank);
}

std::uint64_t key_of(const Region& region, std::int64_t number) {
  return (std::uint64_t{region.id} << 40U) + static_cast<std::uint64_t>(number);
}

}  // namespace

void SampleTotals::add(const SampleTotals& other, double factor) {
  was_cut_off = was_cut_off || other.was_cut_off || factor != 1;
  if (lines.size() < other.lines.size()) lines.resize(other.lines.size());
  for (std::size_t i = 0; i < other.lines.size(); ++i) {
    const Line& more = other.lines[i];
    lines[i] = {lines[i].instructions + factor * more.instructions,
                lines[i].lane_instructions + factor * more.lane_instructions,
                lines[i].sectors + factor * more.sectors,
                std::max(lines[i].conflict_ways, more.conflict_ways)};
  }
  for (const auto& [id, more] : other.buffers) {
    Buffer& buffer = buffers[id];
    buffer = {more.size, buffer.read + factor * more.read, buffer.written + factor * more.written};
  }
  for (const auto& [key, more] : other.atomic_lines) {
    AtomicLine& line = atomic_lines[key];
    line = {line.turns + factor * more.turns, line.blocks + more.blocks};
  }
}

CostCounter::CostCounter(double most_instructions) : most_instructions_(most_instructions), l1_(l1_sectors) {
  want_every_instruction();
}

Cost CostCounter::record(OpenLaunch& open, std::size_t block) {
  try {
    open.run_block(block, *this);
    share_done_ = share_of_path_ = 1;
  } catch (const CutOff&) {  // NOLINT(bugprone-empty-catch): the shares are set
  }
  effort_ = std::max({effort_, 2 * cost_.warp_instructions, 2 * open.launch.block.count(), 64.0});
  Cost cost = cost_.times(1 / share_done_);
  cost.blocks = 1;
  cost.longest_warp = std::ranges::max(issued_) / share_of_path_;
  cost.path_from_l2 = path_.length().from_l2 / share_of_path_;
  cost.path_from_memory = path_.length().from_memory / share_of_path_;
  totals.add(own_, 1 / share_done_);
  return cost;
}

void CostCounter::begin_block(const BlockState& block) {
  ++serial_;
  path_.begin(block);
  cost_ = {};
  own_ = {};
  loops_ = {};
  issued_ = {};
  effort_ = 0;
  next_cut_ = most_instructions_;
  has_synchronised_ = may_hold_lock_ = false;
}

void CostCounter::block_synchronised(const BlockState& /*block*/) {
  has_synchronised_ = true;
  path_.synchronise();
}

// Without barriers, the warps run one after another.
void CostCounter::cut_off_if_known(const WarpState& warp) {
  next_cut_ += most_instructions_ / 16;
  const bool can_average = !has_synchronised_ && warp.index > 0 && issued_[warp.index] <= 1;
  const auto share = can_average ? 0.0 : loops_.share_done(warp.index);
  if (!share || may_hold_lock_) return;
  share_done_ = has_synchronised_ ? *share : (warp.index + *share) / warp.block->warps;
  share_of_path_ = has_synchronised_ || warp.index == 0 ? *share : 1;
  throw CutOff();
}

SampleTotals::Line& CostCounter::line_of(const WarpState& warp, const Instruction& instruction) {
  const auto line = static_cast<std::size_t>(warp.line_of(instruction));
  if (line >= own_.lines.size()) own_.lines.resize(line + 16);
  return own_.lines[line];
}

void CostCounter::instruction(const WarpState& warp, const Instruction& instruction) {
  const int lanes = warp.active == all_lanes ? int{warp_size} : std::popcount(warp.active);
  cost_.arithmetic += lanes * instruction.arithmetic;
  if (instruction.arithmetic > 64) cost_.tensor_arithmetic += lanes * instruction.arithmetic;
  if (instruction.touches_local_memory || instruction.effect == Effect::shuffle) ++cost_.l1_turns;
  path_.issue(warp, instruction);
  if (!instruction.starts_instruction) return;
  ++issued_[warp.index];
  ++cost_.warp_instructions;
  cost_.lane_instructions += lanes;
  SampleTotals::Line& line = line_of(warp, instruction);
  ++line.instructions;
  line.lane_instructions += lanes;

  const double issued = instruction.issue_quarters / 4.0;
  cost_.issued += issued;
  switch (instruction.pipe) {
    case Pipe::integer: cost_.on_integer_pipe += issued; break;
    case Pipe::integer_multiply: cost_.on_multiply_pipe += issued; break;
    case Pipe::single: cost_.on_single_pipe += issued; break;
    case Pipe::double_precision: cost_.on_double_pipe += issued; break;
    case Pipe::special: ++cost_.on_special_pipe; break;
    default: break;
  }
  if (instruction.compares_integers) loops_.compare(warp, instruction);
  if (cost_.warp_instructions > next_cut_ ||
      (issued_[warp.index] <= 1 && cost_.warp_instructions > most_instructions_))
    cut_off_if_known(warp);
}

void CostCounter::access(const WarpState& warp, const Instruction& by, const Access& access) {
  const Space space = access.region->space;
  if (space > Space::shared && by.effect != Effect::print) {
    // Constant memory serves one address at a time. A thread's own arrays are interleaved word by word.
    const int turns =
        distinct_offsets(access) * (space == Space::local ? static_cast<int>(access.bytes + 3) / 4 : 1);
    cost_.l1_turns += space == Space::local ? turns : turns - 1;
    path_.access(warp, by, space, turns, false);
    if (space == Space::local && access.use != Use::read)
      count_local_store(turns, std::popcount(access.lanes));
  }
  if (!is_counted(access, by)) return;
  effort_ += std::popcount(access.lanes);
  may_hold_lock_ =
      may_hold_lock_ || by.ordering == Ordering::compare_and_swap || by.ordering == Ordering::exchange;
  if (space == Space::shared) {
    count_shared(warp, by, access);
  } else {
    count_global(warp, by, access);
  }
}

// L1 passes every store on to L2. Lanes that write different elements of their arrays share few sectors.
void CostCounter::count_local_store(int lines, int lanes) {
  cost_.l2_written_lines += lines;
  cost_.l2_sectors += std::min(lanes, lines * sectors_in_line);
  cost_.local_stores += lines;
}

void CostCounter::count_shared(const WarpState& warp, const Instruction& by, const Access& access) {
  const Request request = request_of(access);
  const BankUse banks = bank_use(request);
  ++cost_.shared_requests;
  cost_.shared_turns += banks.ways;
  cost_.bank_conflicts += banks.conflicts;
  int& worst = line_of(warp, by).conflict_ways;
  worst = std::max(worst, banks.ways);
  const int turns = access.use == Use::atomic
                        ? shared_atomic_turns(by, access, banks.ways)
                        : static_cast<int>(warp_size / lanes_served_together(request)) + banks.conflicts;
  cost_.l1_turns += turns;
  path_.access(warp, by, Space::shared, turns, false);
}

bool CostCounter::misses_l1(std::uint64_t sector) {
  const std::pair entry{sector, serial_};
  return std::exchange(l1_[(sector * 0x9E37'79B9'7F4A'7C15 >> 40U) % l1_sectors], entry) != entry;
}

void CostCounter::count_global(const WarpState& warp, const Instruction& by, const Access& access) {
  const std::vector<Sector> sectors = sectors_of(request_of(access));
  const bool reads = access.use == Use::read;
  const int lanes = std::popcount(access.lanes);
  ++cost_.requests;
  (reads ? cost_.load_sectors : cost_.store_sectors) += static_cast<double>(sectors.size());
  line_of(warp, by).sectors += static_cast<double>(sectors.size());
  cost_.bytes_used += bytes_used(sectors);
  if (reads) cost_.bytes_read += lanes * access.bytes;
  if (access.use == Use::atomic) count_atomics(by, access);

  // Stores, atomics and volatile loads all go to L2. L1 looks up one line of 128 bytes at a time.
  SampleTotals::Buffer& buffer = own_.buffers[access.region->id];
  buffer.size = static_cast<double>(access.region->bytes);
  int lines = 0;
  int lines_to_l2 = 0;
  std::int64_t last_line = INT64_MIN;
  std::int64_t last_line_to_l2 = INT64_MIN;
  for (const Sector& sector : sectors) {
    const std::int64_t line = sector.number / sectors_in_line;
    lines += std::exchange(last_line, line) != line;
    const bool is_new = misses_l1(key_of(*access.region, sector.number) * 2 + reads);
    if (is_new) (reads ? buffer.read : buffer.written) += sector_bytes;
    if (!is_new && reads && by.ordering == Ordering::plain) continue;
    ++cost_.l2_sectors;
    lines_to_l2 += std::exchange(last_line_to_l2, line) != line;
  }
  (reads ? cost_.l2_read_lines : cost_.l2_written_lines) += lines_to_l2;
  cost_.l1_turns += lines;
  path_.access(warp, by, access.region->space, lines, lines_to_l2 != 0);
}

// L2 works on a sector's different words at once, and on one word in turn. Where all lanes add to one 32-bit
// integer, the assembler sums within the warp first.
void CostCounter::count_atomics(const Instruction& by, const Access& access) {
  const std::vector<std::int64_t> offsets = offsets_of(access);
  cost_.atomics += static_cast<double>(offsets.size());
  const bool is_summed_first = offsets.front() == offsets.back() && access.bytes == 4 && by.arithmetic == 0 &&
                               by.ordering == Ordering::relaxed;
  for (std::size_t first = 0, end = 0; first < offsets.size(); first = end) {
    const std::int64_t sector = offsets[first] / sector_bytes;
    int most_at_word = 1;
    int at_word = 1;
    for (end = first + 1; end < offsets.size() && offsets[end] / sector_bytes == sector; ++end) {
      at_word = offsets[end] == offsets[end - 1] ? at_word + 1 : 1;
      most_at_word = std::max(most_at_word, at_word);
    }
    SampleTotals::AtomicLine& line = own_.atomic_lines[key_of(*access.region, sector / sectors_in_line)];
    line = {line.turns + (is_summed_first ? 1 : most_at_word) * (by.arithmetic != 0 ? float_atomic_turns : 1),
            1};
  }
}

}  // namespace warpglass
