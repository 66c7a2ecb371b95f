#include "cuda/ptx/block.hpp"

#include <algorithm>

#include "core/base/failure.hpp"
#include "cuda/ptx/instructions/barrier.hpp"

namespace warpglass::ptx {
namespace {

// Runs `visit` with each of the warp's groups that waits at a barrier as its active lanes.
void for_waiting(Warp& warp, auto&& visit) {
  for (Group& group : warp.groups) {
    if (group.state != Group::State::at_barrier) continue;
    warp.activate(group.lanes, group.frame);
    visit(group);
  }
}

}  // namespace

Block::Block(Grid& grid) : grid_(&grid), dynamic_shared_(kernel().shared_arrays.front()) {
  const Dim3 shape = grid.launch().block;
  const auto threads = static_cast<unsigned>(shape.count());
  warps = (threads + warp_size - 1) / warp_size;
  stack_slots = kernel().stack_slots;
  dynamic_shared_.bytes = grid.launch().shared_bytes;
  shared_bytes = dynamic_shared_.place + dynamic_shared_.bytes;
  shared_ = std::make_unique<std::byte[]>(shared_bytes + 4);
  stacks_ = std::make_unique_for_overwrite<Slot[]>(warps * stack_slots);
  warps_.resize(warps);
  locate = [this](std::uint64_t address) {
    const Place place = find(address);
    return std::pair(place.region, place.offset);
  };
  for (unsigned thread = 0; thread < threads; ++thread) {
    const Dim3 at = index_in(shape, thread);
    auto& axes = warps_[thread / warp_size].thread_index;
    axes[0].lane[thread % warp_size] = at.x;
    axes[1].lane[thread % warp_size] = at.y;
    axes[2].lane[thread % warp_size] = at.z;
  }
  for (unsigned i = 0; i < warps; ++i) {
    Warp& warp = warps_[i];
    warp.index = i;
    warp.block = warp.owner = this;
    warp.stack = &stacks_[i * stack_slots];
    warp.banks[1] = grid.constants();
  }
}

void Block::start(std::size_t block, unsigned as_resident, std::span<Observer* const> observers) {
  number = block;
  resident = as_resident;
  index = index_in(grid_->launch().grid, block);
  steps = 0;
  arrived_warps = {};
  observers_ = observers;
  for (std::size_t effect = 0; effect < by_effect_.size() && !observers.empty(); ++effect) {
    by_effect_[effect].clear();
    std::ranges::copy_if(observers, std::back_inserter(by_effect_[effect]), [&](const Observer* observer) {
      return observer->wants(static_cast<Effect>(effect));
    });
  }
  for (Observer* observer : observers) observer->begin_block(*this);
  const auto threads = static_cast<unsigned>(grid_->launch().block.count());
  for (Warp& warp : warps_) {
    warp.observers = observers;
    warp.start(static_cast<LaneMask>(low_bits(threads - warp.index * warp_size)));
  }
}

bool Block::run() {
  for (int idle_rounds = 0; idle_rounds < 4; idle_rounds = made_progress ? 0 : idle_rounds + 1) {
    made_progress = false;
    LaneMask any_live = 0;
    for (Warp& warp : warps_) {
      warp.run();
      any_live |= warp.live;
    }
    if (any_live == 0) {
      most_steps_in_warp = std::ranges::max_element(warps_, {}, &Warp::steps)->steps;
      for (Observer* observer : observers_) observer->end_block(*this);
      return true;
    }
    if (!release_barriers() && std::ranges::none_of(warps_, &Warp::can_run)) fail_as_deadlocked();
  }
  return false;
}

// A warp has arrived once all of its lanes have that are still running.
bool Block::release_barriers() {
  std::array<unsigned, barrier_count> waiting{};
  std::array<unsigned, barrier_count> needed{};
  const auto running =
      static_cast<unsigned>(std::ranges::count_if(warps_, [](const Warp& warp) { return warp.live != 0; }));
  for (Warp& warp : warps_) {
    std::array<LaneMask, barrier_count> lanes{};
    for_waiting(warp, [&](const Group& group) {
      const unsigned barrier = barrier_number(warp, *group.next);
      needed[barrier] = warps_expected(warp, *group.next).value_or(running);
      lanes[barrier] |= group.lanes;
      if (lanes[barrier] == warp.live) ++waiting[barrier];
    });
  }
  bool released = false;
  for (unsigned barrier = 0; barrier < barrier_count; ++barrier) {
    // Warps that have ended count as having arrived.
    if (waiting[barrier] == 0 ||
        waiting[barrier] + arrived_warps[barrier] < std::min(needed[barrier], running))
      continue;
    arrived_warps[barrier] -=
        std::min(arrived_warps[barrier], needed[barrier] - std::min(needed[barrier], waiting[barrier]));
    release_barrier(barrier);
    released = made_progress = true;
  }
  return released;
}

void Block::release_barrier(unsigned barrier) {
  BarrierVotes votes;
  for (Warp& warp : warps_) {
    for_waiting(warp, [&](const Group& group) {
      if (barrier_number(warp, *group.next) == barrier) votes.add(warp, *group.next);
    });
  }
  for (Warp& warp : warps_) {
    for_waiting(warp, [&](Group& group) {
      if (barrier_number(warp, *group.next) != barrier) return;
      votes.hand_out(warp, *group.next++);
      group.state = Group::State::ready;
    });
  }
  for (Observer* observer : observers_) observer->block_synchronised(*this);
}

void Block::fail_as_deadlocked() {
  Warp& warp = *std::ranges::find_if(warps_, [](const Warp& each) { return each.live != 0; });
  const Group& group = *std::ranges::max_element(warp.groups, {}, &Group::state);
  warp.activate(group.lanes, group.frame);
  throw Failure(
      Cause::failed,
      fmt::format(
          "In block ({}, {}, {}), threads wait for each other at different barriers or warp operations.",
          index.x, index.y, index.z))
      .with_detail(Detail::deadlock)
      .on_line(warp.line_of(*group.next));
}

void Block::check_limits(int line) {
  if (steps > grid_->most_watched_steps && !observers_.empty()) {
    for (Observer* observer : std::exchange(observers_, {})) observer->leave_block(*this);
    for (Warp& warp : warps_) warp.observers = {};
  }
  grid_->stop_if_cancelled();
  if (steps > grid_->most_steps_in_block)
    throw Failure(Cause::too_slow, "A thread is still running long after it should have ended.")
        .with_detail(Detail::endless)
        .on_line(line);
}

Place Block::find(std::uint64_t address) const {
  const Kernel& code = kernel();
  if (window::is_shared(address)) {
    const std::size_t array = static_cast<std::uint32_t>(address) >> code.shared_shift;
    if (array >= code.shared_arrays.size()) return {};
    const Array& found = array == 0 ? dynamic_shared_ : code.shared_arrays[array];
    return {&found, static_cast<std::int64_t>(address - window::shared) - code.shared_address(array),
            &shared_[found.place], found.place};
  }
  if (window::is_local(address)) {
    const std::size_t array = address >> window::array_shift & low_bits(window::field_bits);
    if (array >= code.local_arrays.size()) return {};
    const Array& found = code.local_arrays[array];
    const std::size_t place =
        4 * (address >> window::frame_shift & low_bits(window::field_bits)) + found.place;
    if (place + found.bytes > 4 * stack_slots) return {};
    return {&found, static_cast<std::int64_t>(address & low_bits(window::frame_shift)) - window::local_middle,
            nullptr, place};
  }
  if (window::is_parameter(address))
    return {&grid_->parameters(), static_cast<std::int64_t>(address - window::parameters),
            grid_->parameter_bytes()};
  const Segment*& segment = recent_segments_[(address >> 34U) % recent_segments_.size()];
  if (segment == nullptr || address - segment->address >= segment->bytes)
    segment = grid_->memory().find(address);
  if (segment == nullptr) return {};
  return {segment, static_cast<std::int64_t>(address - segment->address), segment->data, 0, segment};
}

}  // namespace warpglass::ptx
