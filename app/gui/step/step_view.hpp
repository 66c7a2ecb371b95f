#pragma once

#include "core/analysis/stepping/shared_history.hpp"
#include "core/analysis/stepping/stepper.hpp"

namespace warpglass::gui {

// A shared array, with how much of it the block touches. Many are declared for the largest block.
struct UsedArray {
  std::uint32_t number = 0;
  DataType element{};
  std::size_t cells = 0;
  std::size_t columns = 0;  // of an array with rows
};

// Where the user is in a block's record.
struct StepView {
  enum class Unit : std::uint8_t { line, barrier, breakpoint };

  std::optional<Stepper> stepper;
  std::optional<SharedHistory> shared;
  std::vector<UsedArray> shared_arrays;  // in their order in memory
  std::size_t most_variables = 0;        // in one scope, without the kernel's parameters
  std::array<std::optional<std::size_t>, 2> race_steps;
  std::optional<std::size_t> race_place;  // in shared memory
  std::set<int> breakpoints;
  // The part of the shared memory that is in view, as shares of it.
  float left = 0;
  float width = 1;
  std::string block_typed;

  // Does nothing if that record is open already.
  void open(const std::shared_ptr<const StepRecord>& record);
  [[nodiscard]] std::optional<std::size_t> next(Unit unit, int direction) const;
  void move(Unit unit, int direction);
  // As SharedHistory::rounds_until(), and kept until the place changes.
  const std::vector<SharedHistory::Round>& rounds(std::size_t count);

 private:
  std::vector<SharedHistory::Round> rounds_;
  std::optional<std::pair<std::size_t, std::size_t>> rounds_made_for_;
};

}  // namespace warpglass::gui
