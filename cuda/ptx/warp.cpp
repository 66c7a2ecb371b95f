#include "cuda/ptx/warp.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "cuda/ptx/block.hpp"

namespace warpglass::ptx {
namespace {

constexpr int jumps_between_checks = 4096;

std::uintptr_t position(const Op* op) { return reinterpret_cast<std::uintptr_t>(op); }

}  // namespace

void Warp::start(LaneMask lanes) {
  const Kernel& kernel = owner->kernel();
  live = lanes;
  steps = 0;
  spinning = false;
  fuel = jumps_between_checks;
  groups.assign(1, {kernel.ops.data(), 0, lanes});
  activate(lanes, 0);
  fill({line_slot, 4}, static_cast<std::uint64_t>(kernel.line));
  if (observers.empty()) return;
  tell<const Frame&>(&Observer::enter, kernel.routines.front());
  // A large array takes the observers as long as many instructions.
  owner->steps += kernel.routines.front().end_of_variables / 4.0;
}

bool Warp::can_run() const {
  return std::ranges::any_of(groups,
                             [](const Group& group) { return group.state <= Group::State::spinning; });
}

void Warp::park(Group group) {
  if (group.state == Group::State::ready && group.frame == frame)
    limit_ = std::min(limit_, position(group.next));
  for (Group& other : groups) {
    if (other.next != group.next || other.frame != group.frame || other.state != group.state) continue;
    other.lanes |= group.lanes;
    return;
  }
  groups.push_back(group);
}

const Op* Warp::suspend(const Op* next, Group::State state) {
  if (active != 0) park({next, frame, active, state});
  active = 0;
  limit_ = 0;
  return next;
}

const Op* Warp::end_lanes() {
  live &= ~active;
  active = 0;
  owner->made_progress = true;
  if (!groups.empty()) complete_collectives(*this);
  return suspend(nullptr);
}

void Warp::polled(const Op& op, std::uint64_t address, std::uint64_t value) {
  const std::uint64_t seen = (address * 0x9E37'79B9'7F4A'7C15 + value) ^ position(&op);
  if (std::exchange(polls_[position(&op) / sizeof(Op) % polls_.size()], seen) == seen) spinning = true;
}

// Null if no group is ready.
const Op* Warp::take_group() {
  const auto order = [](const Group& group) {
    return std::tuple(group.state, ~group.frame, position(group.next));
  };
  const auto first = std::ranges::min_element(groups, {}, order);
  if (first == groups.end() || first->state != Group::State::ready) return nullptr;
  const Group taken = *first;
  *first = groups.back();
  groups.pop_back();
  activate(taken.lanes, taken.frame);
  limit_ = no_limit;
  for (const Group& other : groups) {
    if (other.state == Group::State::ready && other.frame == frame)
      limit_ = std::min(limit_, position(other.next));
  }
  return taken.next;
}

const Op* Warp::run_group(const Op* op) {
  std::size_t count = 0;
  if (observers.empty()) {
    for (; position(op) < limit_; ++count) op = op->run(*this, op);
  } else {
    for (; position(op) < limit_; ++count) {
      for (Observer* observer : owner->observers_of(op->effect)) observer->instruction(*this, *op);
      op = op->run(*this, op);
    }
  }
  steps += static_cast<double>(count);
  owner->steps += static_cast<double>(count);
  return op;
}

void Warp::run() {
  for (std::size_t i = groups.size(); i-- > 0;) {
    if (groups[i].state != Group::State::spinning) continue;
    const Group woken{groups[i].next, groups[i].frame, groups[i].lanes};
    groups.erase(groups.begin() + static_cast<std::ptrdiff_t>(i));
    park(woken);
  }
  while (const Op* op = take_group()) {
    if (fuel <= 0) {
      fuel = jumps_between_checks;
      owner->check_limits(line_of(*op));
    }
    suspend(run_group(op));
  }
}

std::string Warp::thread_text(unsigned lane) const {
  const Launch& launch = owner->grid().launch();
  return fmt::format("thread {} of block {}",
                     index_text(index_in(launch.block, index * warp_size + lane), launch.block),
                     index_text(owner->index, launch.grid));
}

}  // namespace warpglass::ptx
