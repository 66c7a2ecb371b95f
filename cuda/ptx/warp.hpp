// A warp's lanes run together until a branch parts them. The parts are groups, and the one that runs is the
// deepest in calls, and then the earliest in the code. Since the code is ordered so that every join comes
// after the branches that lead to it, groups meet again there. A group that spins on memory steps aside for
// the others.
#pragma once

#include <span>

#include "cuda/ptx/kernel.hpp"
#include "cuda/ptx/vector_ops.hpp"

namespace warpglass::ptx {

class Block;

struct Group {
  enum class State : std::uint8_t { ready, spinning, at_barrier, at_collective };

  const Op* next;
  unsigned frame;
  LaneMask lanes;
  State state = State::ready;
};

class Warp : public WarpState {
 public:
  // Whether all lanes that have not ended are active, so that a result can be stored without a mask.
  bool converged = true;
  bool spinning = false;  // a load has just seen what it saw the time before
  int fuel = 0;           // jumps backwards until the block checks its limits
  LaneMask live = 0;
  const VectorOps* vectors = &vector_ops();
  std::span<Observer* const> observers;
  Block* owner = nullptr;
  Slot* stack = nullptr;
  std::vector<Group> groups;  // all but the running one
  double steps = 0;
  std::array<Slot, 3> thread_index{};
  // What lanes hand each other in a shuffle or a vote, and whom each of them waits for.
  std::array<Slot, 2> offered{};
  Slot members{};

  void start(LaneMask lanes);
  // Until all its lanes wait or have ended.
  void run();
  [[nodiscard]] bool can_run() const;

  void activate(LaneMask lanes, unsigned first_slot) {
    active = lanes;
    converged = lanes == live;
    frame = first_slot;
    banks[0] = stack + first_slot;
  }
  // Sets a group aside. It joins one that is in the same place.
  void park(Group group);
  // Parks the active lanes. An instruction returns the result.
  const Op* suspend(const Op* next, Group::State state = Group::State::ready);
  const Op* end_lanes();
  // No other group is as deep as one that has just made a call.
  void run_freely() { limit_ = no_limit; }
  // Notes what a volatile load or an atomic has found.
  void polled(const Op& op, std::uint64_t address, std::uint64_t value);
  [[nodiscard]] LaneMask lanes_where(Operand predicate) const {
    return ~vectors->lanes_equal(*at(predicate), 0) & active;
  }

  void set(Operand result, unsigned lane, std::uint64_t bits) const {
    Slot* slots = at(result);
    slots[0].lane[lane] = static_cast<std::uint32_t>(bits);
    if (result.bytes > 4) slots[1].lane[lane] = static_cast<std::uint32_t>(bits >> 32U);
  }
  void fill(Operand result, std::uint64_t bits) const {
    vectors->fill(*this, *at(result), static_cast<std::uint32_t>(bits));
    if (result.bytes > 4) vectors->fill(*this, at(result)[1], static_cast<std::uint32_t>(bits >> 32U));
  }

  template <class... Parameters, class... Values>
  void tell(void (Observer::*event)(const WarpState&, Parameters...), const Values&... values) const {
    for (Observer* observer : observers) (observer->*event)(*this, values...);
  }

  // "thread (3, 4) of block (0, 1)"
  [[nodiscard]] std::string thread_text(unsigned lane) const;

 private:
  static constexpr std::uintptr_t no_limit = ~std::uintptr_t{0};

  const Op* take_group();
  const Op* run_group(const Op* op);

  std::uintptr_t limit_ = 0;  // the running group stops at this instruction
  std::array<std::uint64_t, 4> polls_{};
};

// Lets the groups at a shuffle, a vote or the like go on, if all the lanes that they wait for are there.
void complete_collectives(Warp& warp);

}  // namespace warpglass::ptx
