#pragma once

#include "core/analysis/checks/ordering.hpp"

namespace warpglass {

// Remembers the last write and a read of every place in global and shared memory, and finds accesses by two
// threads that nothing puts in order.
class RaceChecker final : public Observer {
 public:
  explicit RaceChecker(FlawLog& log) : Observer({Effect::fence, Effect::commit_copies}), log_(&log) {}

  // Set once its memory has been full. It then forgets all, and misses races with the blocks before.
  bool has_forgotten = false;

  void begin_launch();

 private:
  // What all lanes of an access have in common.
  struct Event {
    HappensBefore::Moment moment;
    int line = 0;
    Ordering ordering = Ordering::plain;
    Use use = Use::read;
    bool unfinished = false;  // a cp.async that its thread has not waited for
    bool is_release = false;
  };

  // An event's number, two flags and a lane; zero for none.
  using Cell = std::uint32_t;

  // The cells of 4 KiB of memory: one for each word, until something narrower is touched.
  struct Page {
    std::vector<Cell> cells;
    unsigned shift = 2;
  };

  struct Shadow {
    std::vector<Page> writes;
    std::vector<Page> reads;
  };

  struct Block {
    Shadow shared;
    // By warp: the events of each group of copies, the last of which is not committed yet.
    std::vector<std::deque<std::vector<std::uint32_t>>> copies;
  };

  class Visit;

  void begin_block(const BlockState& block) override;
  void instruction(const WarpState& warp, const Instruction& instruction) override;
  void access(const WarpState& warp, const Instruction& by, const Access& access) override;
  void block_synchronised(const BlockState& block) override { order_.block_synchronised(block); }
  void lanes_synchronised(const WarpState& warp, LaneMask lanes) override {
    order_.lanes_synchronised(warp, lanes);
  }
  void await_copies(const WarpState& warp, unsigned groups) override;
  std::uint32_t event_for(const WarpState& warp, const Instruction& by, Use use);
  void forget();

  FlawLog* log_;
  HappensBefore order_;
  std::vector<Event> events_{1};
  std::array<std::uint32_t, 64> recent_events_{};
  std::unordered_map<unsigned, Shadow> global_;  // by region
  PerBlock<Block> blocks_;
  std::vector<std::vector<Cell>> spare_cells_;
  std::size_t cell_bytes_ = 0;
};

}  // namespace warpglass
