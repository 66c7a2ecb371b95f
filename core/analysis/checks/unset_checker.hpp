#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "core/analysis/checks/flaw_log.hpp"
#include "core/base/page_buffer.hpp"

namespace warpglass {

// Follows every byte that nothing has set, through registers and memory. Copying one is no fault, and nor is
// a result that is thrown away. It is reported once it decides a branch or an address, is printed, or reaches
// the output; and once a result that is computed from it reaches global memory.
class UnsetChecker final : public Observer {
 public:
  explicit UnsetChecker(FlawLog& log) : log_(&log) { want_every_instruction(); }

  // After blocks have run unwatched, any byte of global memory may have been set.
  void forget_global_memory() { global_.clear(); }

 private:
  // A byte's state is one of these two, or the number of an Origin.
  enum : std::uint8_t { never_written, is_set };
  static constexpr std::uint32_t word_is_set = is_set * 0x0101'0101U;

  // Where an unset value was first read.
  struct Origin {
    Region region;
    int line = 0;
    bool computed = false;  // or only copied
  };

  struct SlotState {
    LaneMask any = 0;
    std::array<LaneMask, 4> bytes{};
    std::uint8_t origin = never_written;  // one for all lanes

    void put(unsigned byte, LaneMask lanes, LaneMask unset);
  };

  struct Block {
    std::vector<std::uint8_t> shared;
    std::vector<std::vector<SlotState>> stacks;  // by warp
    std::map<unsigned, const Frame*> functions;  // by their first slot
  };

  // The lanes in which a value is unset, and why.
  struct Taint {
    LaneMask lanes = 0;
    std::uint8_t origin = never_written;
  };

  void allocation(const Region& region) override;
  void copy(const Region& to, std::size_t to_offset, const Region* from, std::size_t from_offset,
            std::size_t bytes) override;
  void release(const Region& region) override {
    global_.erase(region.id);
    partly_copied_.erase(region.id);
  }
  void written_unwatched(const Region& region) override { global_.erase(region.id); }
  void leave_block(const BlockState& /*block*/) override { forget_global_memory(); }
  void begin_block(const BlockState& block) override;
  void enter(const WarpState& warp, const Frame& function) override;
  void instruction(const WarpState& warp, const Instruction& instruction) override;
  void access(const WarpState& warp, const Instruction& by, const Access& access) override;
  void shuffle(const WarpState& warp, const Instruction& by, const Slot& sources) override;

  static bool are_all_set(const std::uint8_t* states, const Access& access);
  static void set_all(std::uint8_t* states, const Access& access);
  void follow(const WarpState& warp, const Instruction& instruction);
  void move(const WarpState& warp, const Instruction& instruction);
  void load(const WarpState& warp, const Instruction& by, const Access& access, const std::uint8_t* states);
  void store(const WarpState& warp, const Instruction& by, const Access& access, std::uint8_t* states);
  void update(const WarpState& warp, const Instruction& by, const Access& access, std::uint8_t* states);
  SlotState* frame_of(const WarpState& warp) { return blocks_[warp].stacks[warp.index].data() + warp.frame; }
  Taint taint_of(const WarpState& warp, const Instruction& instruction, Operand operand,
                 bool only_if_wholly = false);
  void set_result(const WarpState& warp, Operand result, Taint taint);
  std::uint8_t origin_of_slot(const WarpState& warp, const Instruction& instruction, Operand operand,
                              unsigned slot);
  std::uint8_t number_of(const Origin& origin);
  std::uint8_t computed_from(std::uint8_t origin, int line);
  void report(const WarpState& warp, const Instruction& instruction, Taint taint);

  FlawLog* log_;
  std::vector<Origin> origins_{2};
  PerBlock<Block> blocks_;
  std::unordered_map<unsigned, PageBuffer> global_;  // by region; one that is not here is all set
  std::set<unsigned> partly_copied_;
};

}  // namespace warpglass
