#include "core/analysis/checks/race_checker.hpp"

#include <algorithm>
#include <cstring>

namespace warpglass {
namespace {

constexpr unsigned page_shift = 12;
constexpr std::size_t page_bytes = 1U << page_shift;
constexpr std::size_t most_bytes = 128U << 20U;

// The bits of a cell. The flags of a read say who else has made it.
constexpr std::uint32_t lane_bits = warp_size - 1;
constexpr std::uint32_t with_own_warp = 32;
constexpr std::uint32_t with_other_warps = 64;
constexpr unsigned event_shift = 7;

}  // namespace

// One access, lane by lane.
class RaceChecker::Visit {
 public:
  Visit(RaceChecker& checker, const WarpState& warp, const Instruction& by, const Access& access)
      : checker_(&checker),
        warp_(&warp),
        by_(&by),
        access_(&access),
        shared_(access.region->space == Space::shared),
        shadow_(shared_ ? &checker.blocks_[warp].shared : &checker.global_[access.region->id]),
        number_(checker.event_for(warp, by, access.use)),
        event_(checker.events_[number_]) {
    const std::size_t pages = (shared_ ? warp.block->shared_bytes : access.region->bytes) / page_bytes + 1;
    if (shadow_->writes.size() >= pages) return;
    shadow_->writes.resize(pages);
    shadow_->reads.resize(pages);
  }

  template <bool Reading>
  void run() {
    const bool synchronises = event_.ordering != Ordering::plain && event_.ordering != Ordering::asynchronous;
    const std::size_t origin = access_->place + static_cast<std::size_t>(access_->origin);
    const unsigned shift = access_->bytes == 4 ? 2 : 0;
    const bool is_simple = !synchronises && (access_->bytes == 4 || access_->bytes == 1);
    // Most accesses are to one cell of a page that the lane before has touched too.
    std::size_t page = SIZE_MAX;
    Cell* mine = nullptr;
    const Cell* others = nullptr;
    for (LaneMask left = access_->lanes; left != 0; left &= left - 1) {
      const unsigned lane = first_lane(left);
      const std::size_t at = origin + access_->offsets->lane[lane];
      const std::size_t cell = at % page_bytes >> shift;
      if (at >> page_shift == page && settle<Reading>(mine[cell], others != nullptr ? others[cell] : 0, lane))
        continue;
      if (synchronises) synchronise(lane);
      Page& writes = shadow_->writes[at >> page_shift];
      Page& reads = shadow_->reads[at >> page_shift];
      check<Reading>(writes, reads, at, lane);
      const auto fits = [&](const Page& each) { return each.cells.empty() || each.shift == shift; };
      page = is_simple && fits(writes) && fits(reads) ? at >> page_shift : SIZE_MAX;
      mine = (Reading ? reads : writes).cells.data();
      others = (Reading ? writes : reads).cells.data();
    }
  }

 private:
  // By what is known already. Returns whether that was enough.
  template <bool Reading>
  bool settle(Cell& mine, Cell other, unsigned lane) const {
    const auto is_past = [&](Cell cell) {
      return cell == 0 || known_before_[(cell >> event_shift) % known_before_.size()] == cell >> event_shift;
    };
    const Cell own = number_ << event_shift | lane;
    if (!is_past(other)) return false;
    if (mine == own || is_past(mine)) {
      mine = own;
    } else if (Reading && mine >> event_shift == number_) {
      mine |= with_own_warp;
    } else if (Reading && mine >> event_shift == known_unordered_) {
      mine |= with_own_warp | with_other_warps;
    } else {
      return false;
    }
    return true;
  }

  template <bool Reading>
  void check(Page& writes, Page& reads, std::size_t at, unsigned lane) {
    const Cell own = number_ << event_shift | lane;
    const std::span<Cell> mine = cells_to_change(Reading ? reads : writes, at);
    Cell conflict = first_conflict(cells_of(writes, at), lane);
    const bool with_write = conflict != 0;
    if (Reading) {
      for (Cell& cell : mine) cell = cell == 0 ? own : with_reader(cell, own);
    } else {
      if (!with_write) conflict = first_conflict(cells_of(reads, at), lane);
      std::ranges::fill(mine, own);
    }
    if (conflict != 0) report(lane, conflict, with_write);
  }

  void synchronise(unsigned lane) {
    const void* place = access_->data + access_->offset(lane);
    if (access_->use != Use::write) checker_->order_.acquire(*warp_, lane, place);
    if (access_->use == Use::read) return;
    // A volatile write after a fence is a signal, as an atomic is.
    if (checker_->order_.release(*warp_, lane, place))
      event_.is_release = checker_->events_[number_].is_release = true;
  }

  [[nodiscard]] std::span<Cell> cells_of(Page& page, std::size_t at) const {
    if (page.cells.empty()) return {};
    const std::size_t within = at % page_bytes;
    return {
        &page.cells[within >> page.shift],
        std::max<std::size_t>(std::min<std::size_t>(access_->bytes, page_bytes - within) >> page.shift, 1)};
  }

  std::span<Cell> cells_to_change(Page& page, std::size_t at) {
    if (page.cells.empty() || (access_->bytes < 4 && page.shift != 0)) refine(page);
    return cells_of(page, at);
  }

  void refine(Page& page) {
    const unsigned shift = access_->bytes < 4 ? 0 : 2;
    std::vector<Cell> cells;
    if (auto& spare = checker_->spare_cells_; !spare.empty()) {
      cells = std::move(spare.back());
      spare.pop_back();
    }
    checker_->cell_bytes_ += ((page_bytes >> shift) - page.cells.size()) * sizeof(Cell);
    cells.assign(page_bytes >> shift, 0);
    for (std::size_t i = 0; i < 4 * page.cells.size(); ++i) cells[i] = page.cells[i / 4];
    page = {std::move(cells), shift};
  }

  [[nodiscard]] const Event& event_of(Cell cell) const { return checker_->events_[cell >> event_shift]; }

  [[nodiscard]] bool comes_before(Cell cell, unsigned lane) {
    HappensBefore& order = checker_->order_;
    const Event& earlier = event_of(cell);
    if (earlier.unfinished) return false;
    if (order.whole_warp_before(earlier.moment, *warp_)) {
      const bool by_barrier = order.whole_block_before(earlier.moment, *warp_);
      if (by_barrier) known_before_[(cell >> event_shift) % known_before_.size()] = cell >> event_shift;
      if (by_barrier || (cell & with_other_warps) == 0) return true;
    }
    const unsigned other = cell & lane_bits;
    if (order.same_warp(earlier.moment, *warp_) && (cell & with_other_warps) == 0 &&
        ((other == lane && (cell & with_own_warp) == 0) ||
         order.lanes_met_since(earlier.moment, other, *warp_, lane)))
      return true;
    return order.released_to(earlier.moment, other, *warp_, lane);
  }

  // Whether CUDA lets the two be unordered. Two volatile writes may be, but then either may win.
  [[nodiscard]] bool may_be_unordered(const Event& earlier) const {
    const auto is_atomic = [](const Event& event) {
      return event.ordering >= Ordering::relaxed && event.ordering != Ordering::asynchronous;
    };
    if (is_atomic(earlier) && is_atomic(event_)) return true;
    const auto& [reader, writer] =
        earlier.use == Use::read ? std::tie(earlier, event_) : std::tie(event_, earlier);
    if (reader.use != Use::read)
      return (is_atomic(earlier) || earlier.is_release) && (is_atomic(event_) || event_.is_release);
    // A loop round atomicCAS starts from a plain read, and tries again if that was stale.
    if (writer.ordering == Ordering::compare_and_swap) return true;
    if (reader.ordering == Ordering::plain || writer.ordering == Ordering::plain ||
        writer.ordering == Ordering::asynchronous)
      return false;
    // In shared memory, volatile alone is the old habit of trusting a warp to keep in step.
    return !shared_ || is_atomic(writer) || writer.is_release;
  }

  Cell first_conflict(std::span<const Cell> cells, unsigned lane) {
    Cell last = 0;
    for (const Cell cell : cells) {
      if (cell != 0 && std::exchange(last, cell) != cell && !may_be_unordered(event_of(cell)) &&
          !comes_before(cell, lane))
        return cell;
    }
    return 0;
  }

  // The earlier reader stays for as long as a later writer could race with it.
  Cell with_reader(Cell cell, Cell own) {
    if (cell == own || comes_before(cell, own & lane_bits)) return own;
    const Event& earlier = event_of(cell);
    // A plain read can race with more than an atomic one can.
    if (earlier.ordering != Ordering::plain && event_.ordering == Ordering::plain) return own;
    if (checker_->order_.same_warp(earlier.moment, *warp_)) return cell | with_own_warp;
    known_unordered_ = cell >> event_shift;
    return cell | with_own_warp | with_other_warps;
  }

  // By what the place holds now, which an earlier lane of this instruction is about to change.
  [[nodiscard]] bool changes_nothing(unsigned lane) const {
    if (access_->use != Use::write) return false;
    const auto bytes_of = [&](unsigned of) {
      std::array<std::uint32_t, 8> words{};
      for (unsigned i = 0; 4 * i < access_->bytes; ++i) words[i] = warp_->at(by_->sources[1])[i].lane[of];
      return words;
    };
    for (unsigned other = lane; other-- > 0;) {
      if (has_lane(access_->lanes, other) && access_->offset(other) == access_->offset(lane))
        return std::memcmp(bytes_of(other).data(), bytes_of(lane).data(), access_->bytes) == 0;
    }
    return std::memcmp(access_->data + access_->offset(lane), bytes_of(lane).data(), access_->bytes) == 0;
  }

  void report(unsigned lane, Cell conflict, bool with_write) {
    const Event& earlier = event_of(conflict);
    const bool reading = access_->use == Use::read;
    Flaw flaw = with_write && !reading ? Flaw::write_against_write : Flaw::read_against_write;
    if (changes_nothing(lane)) {
      if (!with_write) return;
      flaw = Flaw::repeated_write;
    }
    FlawLog& log = *checker_->log_;
    Tally& tally =
        log.note({flaw, event_.line, access_->region, reading ? Use::read : Use::write, earlier.line}, *warp_,
                 1U << lane);
    if (!tally.race) {
      const Race::Side other{
          earlier.line, index_in(log.launch.grid, earlier.moment.block_number),
          index_in(log.launch.block, earlier.moment.warp * warp_size + conflict % warp_size)};
      tally.race = {{{{event_.line, tally.block_index, tally.thread_index}, other}}, access_->offset(lane)};
    }
    if (earlier.unfinished) tally.hint = "That write is an asynchronous copy. Wait for it first.";
    if (!reading) log.mark(tally, access_->region->space, access_->offset(lane));
    if (flaw != Flaw::repeated_write) log.suspect(tally, *warp_, 1U << lane);
  }

  RaceChecker* checker_;
  const WarpState* warp_;
  const Instruction* by_;
  const Access* access_;
  bool shared_;
  Shadow* shadow_;
  std::uint32_t number_;
  Event event_;
  // Neighbouring lanes mostly meet the same events.
  std::array<std::uint32_t, 16> known_before_{};
  std::uint32_t known_unordered_ = 0;
};

void RaceChecker::forget() {
  const auto empty = [&](Shadow& shadow) {
    for (auto* pages : {&shadow.writes, &shadow.reads}) {
      for (Page& page : *pages) {
        if (!page.cells.empty()) spare_cells_.push_back(std::move(page.cells));
      }
      pages->clear();
    }
  };
  for (auto& [region, shadow] : global_) empty(shadow);
  global_.clear();
  for (Block& block : blocks_.all()) {
    empty(block.shared);
    for (auto& groups : block.copies) groups.assign(1, {});
  }
  events_.resize(1);
  recent_events_ = {};
  cell_bytes_ = 0;
  order_.forget();
}

void RaceChecker::begin_launch() { forget(); }

void RaceChecker::begin_block(const BlockState& block) {
  order_.begin_block(block);
  Block& state = blocks_[block];
  state.copies.clear();
  for (auto* pages : {&state.shared.writes, &state.shared.reads}) {
    for (std::size_t i = 0; i < pages->size(); ++i) {
      Page& page = (*pages)[i];
      const std::size_t used =
          (block.shared_bytes - std::min(block.shared_bytes, i * page_bytes) + 3) >> page.shift;
      std::fill_n(page.cells.begin(), std::min(used, page.cells.size()), 0);
    }
  }
}

void RaceChecker::instruction(const WarpState& warp, const Instruction& instruction) {
  if (instruction.effect == Effect::fence) {
    order_.fence(warp);
    return;
  }
  if (auto& copies = blocks_[warp].copies; !copies.empty()) copies[warp.index].emplace_back();
}

void RaceChecker::await_copies(const WarpState& warp, unsigned groups) {
  auto& copies = blocks_[warp].copies;
  for (; !copies.empty() && copies[warp.index].size() > groups + 1; copies[warp.index].pop_front()) {
    for (const std::uint32_t number : copies[warp.index].front()) {
      events_[number].unfinished = false;
      events_[number].moment = order_.now(warp);
    }
  }
}

// A loop comes to the same line again and again, and needs no new event until something orders its accesses.
std::uint32_t RaceChecker::event_for(const WarpState& warp, const Instruction& by, Use use) {
  const Event wanted{order_.now(warp), warp.line_of(by), by.ordering, use,
                     by.ordering == Ordering::asynchronous};
  std::uint32_t& number =
      recent_events_[(3 * static_cast<unsigned>(wanted.line) + static_cast<unsigned>(use)) %
                     recent_events_.size()];
  const Event& known = events_[number];
  if (!wanted.unfinished && known.line == wanted.line && known.ordering == wanted.ordering &&
      known.use == use && order_.same_warp(known.moment, warp) &&
      known.moment.time >= order_.last_change(warp))
    return number;
  number = static_cast<std::uint32_t>(events_.size());
  events_.push_back(wanted);
  if (auto& copies = blocks_[warp].copies; wanted.unfinished) {
    copies.resize(warp.block->warps, std::deque<std::vector<std::uint32_t>>(1));
    copies[warp.index].back().push_back(number);
  }
  return number;
}

void RaceChecker::access(const WarpState& warp, const Instruction& by, const Access& access) {
  if (access.outside || access.region->space > Space::shared) return;
  // A vector that grows holds its old and its new memory for a moment.
  if (cell_bytes_ + 3 * events_.size() * sizeof(Event) + order_.bytes() > most_bytes) {
    forget();
    has_forgotten = true;
  }
  Visit visit(*this, warp, by, access);
  access.use == Use::read ? visit.run<true>() : visit.run<false>();
}

}  // namespace warpglass
