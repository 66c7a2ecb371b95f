#pragma once

#include <deque>

#include "core/analysis/checks/flaws.hpp"
#include "core/model/plan.hpp"

namespace warpglass {

// What an observer keeps of each block that has not ended.
template <class State>
class PerBlock {
 public:
  State& operator[](const BlockState& block) {
    if (block.resident >= states_.size()) states_.resize(block.resident + 1);
    return states_[block.resident];
  }
  State& operator[](const WarpState& warp) { return states_[warp.block->resident]; }
  std::vector<State>& all() { return states_; }

 private:
  std::vector<State> states_;
};

// Collects what the checkers find. As an observer, it follows a flawed thread to the pixels that it writes.
class FlawLog final : public Observer {
 public:
  // Thrown out of the kernel by a flaw that ends the launch.
  struct Ended : std::exception {};

  struct Sighting {
    Flaw flaw;
    int line;
    const Region* region = nullptr;
    Use use = Use::read;
    int other_line = 0;
  };

  explicit FlawLog(const Plan* plan) : plan_(plan) {}

  std::deque<Tally> tallies;
  Launch launch;       // that is being watched
  int write_line = 0;  // where the output is first written

  Tally& note(const Sighting& sighting, const BlockState& block, unsigned warp, LaneMask lanes);
  Tally& note(const Sighting& sighting, const WarpState& warp, LaneMask lanes) {
    return note(sighting, *warp.block, warp.index, lanes);
  }
  void note(const Stray& stray);
  [[nodiscard]] bool is_told_by_another(const Tally& tally) const;
  [[nodiscard]] bool is_of_program() const { return plan_ == nullptr; }
  // Any of a program's buffers may be one.
  [[nodiscard]] bool is_output(Space space) const {
    return space == (is_of_program() ? Space::scratch : Space::output);
  }
  // The pixel, if the offset is in a picture.
  void mark(Tally& tally, Space space, std::int64_t offset) const;
  // What these lanes write next may be spoilt by the flaw.
  void suspect(Tally& tally, const WarpState& warp, LaneMask lanes);

 private:
  struct Suspects {
    std::uint32_t serial = 0;
    std::array<LaneMask, warp_size> lanes{};  // by warp
    std::vector<Tally*> of_thread;
  };

  void begin_block(const BlockState& block) override;
  void access(const WarpState& warp, const Instruction& by, const Access& access) override;

  const Plan* plan_;
  PerBlock<Suspects> suspects_;
  std::uint32_t blocks_watched_ = 0;
};

}  // namespace warpglass
