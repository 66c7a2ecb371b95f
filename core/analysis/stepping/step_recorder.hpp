#pragma once

#include "core/analysis/stepping/shared_sources.hpp"
#include "core/analysis/stepping/variable_tracks.hpp"

namespace warpglass {

// Writes down what one block of a debug build does.
class StepRecorder final : public Observer {
 public:
  // Thrown out of the kernel once the record holds all that it may.
  struct Full : std::exception {};

  explicit StepRecorder(StepRecord& record) : record_(&record) { want_every_instruction(); }

 private:
  // Values are read as the line ends, since an observer sees an instruction before it runs.
  struct PendingWrite {
    std::uint32_t track;
    LaneMask lanes;
    const Slot* bank;  // null unsets it
    std::size_t byte;
    const Symbol* symbol;
    LaneMask assigned = all_lanes;  // the others count only if their values change
  };

  // A call of one of the user's functions, with the line that it is in the middle of.
  struct Call {
    VariableTracks* tracks;
    unsigned frame;
    LineStep step{};       // its line is zero until one starts
    bool resumed = false;  // the first part of the line is in the record already
    // Of the instructions that the line has run.
    const Instruction* lowest = nullptr;
    const Instruction* latest = nullptr;
    std::vector<PendingWrite> writes{};
    std::vector<RecordedAccess> accesses{};
    std::vector<SharedWrite> shared_writes{};
  };

  struct WarpRecord {
    std::vector<Call> calls;
    SharedSources sources;
    std::unordered_map<std::uint32_t, std::array<std::optional<std::uint64_t>, warp_size>>
        values;  // by track
  };

  void begin_block(const BlockState& block) override;
  void end_block(const BlockState& block) override;
  void enter(const WarpState& warp, const Frame& function) override;
  void instruction(const WarpState& warp, const Instruction& instruction) override;
  void access(const WarpState& warp, const Instruction& by, const Access& access) override;
  void fault(const WarpState& warp, const Instruction& by, const Fault& fault) override;
  void arrive(const WarpState& warp, const Instruction& barrier) override;
  void block_synchronised(const BlockState& block) override;

  [[nodiscard]] bool follows(const WarpState& warp) const;
  Call& call_at(const WarpState& warp, const Instruction& instruction);
  Call& push_call(const WarpState& warp, const Frame& function);
  void advance(Call& call, const WarpState& warp, const Instruction& instruction);
  void note_write(const WarpState& warp, const Instruction& by, LaneMask lanes, std::size_t byte_in_stack,
                  std::size_t bytes);
  void note_shared_write(const WarpState& warp, const Instruction& by, const Access& access);
  void pause_warp();
  void end_line(Call& call);
  void record_write(const PendingWrite& write, unsigned warp);
  std::uint64_t pointer_value(std::uint64_t address, const Symbol& pointer);
  std::uint32_t array_of(const Region& region);
  void stop_if_full(std::size_t pending) const;

  StepRecord* record_;
  const BlockState* block_ = nullptr;
  const std::byte* shared_memory_ = nullptr;
  std::vector<WarpRecord> warps_;
  unsigned running_ = 0;
  std::map<std::uint32_t, const Frame*> functions_;  // by their first statements
  std::map<std::pair<const Frame*, unsigned>, VariableTracks> tracks_;
  std::map<const Region*, std::uint32_t> arrays_;
};

}  // namespace warpglass
