#pragma once

#include <map>

#include "core/analysis/costs/critical_path.hpp"
#include "core/analysis/costs/loop_progress.hpp"
#include "core/model/launch_analyzer.hpp"
#include "core/model/workspace.hpp"

namespace warpglass {

// What some blocks have done, apart from each one's Cost.
struct SampleTotals {
  struct Line {
    double instructions = 0;
    double lane_instructions = 0;
    double sectors = 0;
    int conflict_ways = 1;
  };
  // The bytes that got past L1.
  struct Buffer {
    double size = 0;
    double read = 0;
    double written = 0;
  };
  struct AtomicLine {
    double turns = 0;
    double blocks = 0;
  };

  std::vector<Line> lines;
  std::map<unsigned, Buffer> buffers;
  std::unordered_map<std::uint64_t, AtomicLine> atomic_lines;
  bool was_cut_off = false;

  // With the other's counts multiplied by `factor`.
  void add(const SampleTotals& other, double factor = 1);
};

// Counts what blocks cost: their instructions, their requests, and what the caches make of those.
class CostCounter final : public Observer {
 public:
  // A block is cut off after `most_instructions`, if its loop shows how much is left, and is then scaled up.
  explicit CostCounter(double most_instructions);

  SampleTotals totals;

  Cost record(OpenLaunch& open, std::size_t block);
  // Of the last block: about how long it took to count, in accesses.
  [[nodiscard]] double effort() const { return effort_; }
  [[nodiscard]] bool was_cut_off() const { return share_done_ < 1; }

 private:
  struct CutOff : std::exception {};

  void begin_block(const BlockState& block) override;
  void instruction(const WarpState& warp, const Instruction& instruction) override;
  void access(const WarpState& warp, const Instruction& by, const Access& access) override;
  void block_synchronised(const BlockState& block) override;

  SampleTotals::Line& line_of(const WarpState& warp, const Instruction& instruction);
  void count_local_store(int lines, int lanes);
  void count_shared(const WarpState& warp, const Instruction& by, const Access& access);
  void count_global(const WarpState& warp, const Instruction& by, const Access& access);
  void count_atomics(const Instruction& by, const Access& access);
  bool misses_l1(std::uint64_t sector);
  void cut_off_if_known(const WarpState& warp);

  double most_instructions_;
  std::uint32_t serial_ = 0;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> l1_;  // a sector, and the block that loaded it
  CriticalPath path_;
  // Of the block under way.
  Cost cost_;
  SampleTotals own_;
  LoopProgress loops_;
  std::array<double, warp_size> issued_{};  // by warp
  double next_cut_ = 0;
  double effort_ = 0;
  double share_done_ = 1;
  double share_of_path_ = 1;
  bool has_synchronised_ = false;
  bool may_hold_lock_ = false;
};

}  // namespace warpglass
