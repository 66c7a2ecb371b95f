#include "core/analysis/costs/critical_path.hpp"

namespace warpglass {
namespace {

// In cycles. They differ little between the GPUs since Volta.
constexpr std::array<float, 7> pipe_latency{4, 5, 5, 4, 8, 18, 32};
constexpr float branch_latency = 14;
constexpr float barrier_latency = 30;
constexpr float shuffle_latency = 25;
constexpr float l1_latency = 32;
constexpr CriticalPath::Cycles miss_latency{280, 650};

}  // namespace

void CriticalPath::begin(const BlockState& block) {
  slots_ = block.stack_slots;
  warps_.assign(block.warps, {});
  ready_.assign(block.warps * slots_, {});
}

void CriticalPath::issue(const WarpState& warp, const Instruction& instruction) {
  Warp& own = warps_[warp.index];
  Cycles* ready = &ready_[warp.index * slots_ + warp.frame];
  start_ = own.floor;
  for (const Operand source : instruction.sources) {
    if (source.bytes != 0 && !source.constant) start_.reach(ready[source.slot]);
  }
  const float instructions = instruction.issue_quarters / 4.0f;
  // One warp alone issues at most every other cycle.
  own.issued = own.issued + 2 * instructions;
  own.latest.reach(start_);
  if (instruction.effect == Effect::branch && instruction.pipe == Pipe::none) {
    own.floor = own.issued;
    own.floor.reach(own.latest);
    own.issued = own.floor = own.floor + branch_latency;
    return;
  }
  float latency = pipe_latency[static_cast<std::size_t>(instruction.pipe)] * std::min(instructions, 1.0f) +
                  4 * std::max(instructions - 1, 0.0f);
  if (instruction.effect == Effect::shuffle) latency = shuffle_latency;
  if (instruction.touches_local_memory) latency = l1_latency;
  const Cycles done = start_ + latency;
  for (unsigned slot = 0; slot < instruction.result.slots(); ++slot) {
    // A value that is put together from parts waits for all of them.
    if (instruction.result.first_byte == 0) ready[instruction.result.slot + slot] = done;
    ready[instruction.result.slot + slot].reach(done);
  }
}

void CriticalPath::access(const WarpState& warp, const Instruction& by, Space space, int turns,
                          bool misses_l1) {
  Warp& own = warps_[warp.index];
  Cycles& stored = own.stored[is_global(space)];
  own.issued = own.issued + static_cast<float>(turns - 1);
  if (by.effect != Effect::load) stored.reach(start_ + 4 * static_cast<float>(turns - 1));
  if (by.effect == Effect::load && space != Space::constant) start_.reach(stored);
  const Cycles done =
      (misses_l1 ? start_ + miss_latency : start_ + l1_latency) + 2 * static_cast<float>(turns - 1);
  for (unsigned slot = 0; slot < by.result.slots(); ++slot)
    ready_[warp.index * slots_ + warp.frame + by.result.slot + slot].reach(done);
}

void CriticalPath::synchronise() {
  const Cycles after = length() + barrier_latency;
  for (Warp& warp : warps_) warp.floor = warp.issued = after;
}

CriticalPath::Cycles CriticalPath::length() const {
  Cycles longest;
  for (const Warp& warp : warps_) {
    longest.reach(warp.issued);
    longest.reach(warp.latest);
  }
  return longest;
}

}  // namespace warpglass
