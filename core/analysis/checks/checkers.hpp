#pragma once

#include "core/analysis/checks/barrier_checker.hpp"
#include "core/analysis/checks/bounds_checker.hpp"
#include "core/analysis/checks/instruction_checker.hpp"
#include "core/analysis/checks/race_checker.hpp"
#include "core/analysis/checks/unset_checker.hpp"

namespace warpglass {

// Counts the instructions that the watched blocks have run.
struct StepCounter final : Observer {
  double steps = 0;
  double blocks = 0;
  double most_in_warp = 0;
  bool has_left_block = false;

  void leave_block(const BlockState& block) override {
    end_block(block);
    has_left_block = true;
  }

  void end_block(const BlockState& block) override {
    // Starting a block takes as long as some instructions.
    steps += block.steps + 20;
    ++blocks;
    most_in_warp = std::max(most_in_warp, block.most_steps_in_warp);
  }
};

// They watch blocks one after another, on one host thread, so that the first offender is always the same.
struct Checkers {
  // A whole program has no plan.
  Checkers(const Plan* plan, std::span<const SourceFlaw> source_flaws)
      : log(plan), instructions(log, source_flaws), bounds(log, plan) {}

  FlawLog log;
  InstructionChecker instructions;
  BoundsChecker bounds;
  BarrierChecker barriers{log};
  RaceChecker races{log};
  UnsetChecker unset{log};
  StepCounter counter;
  // The log comes last, to mark the pixel of a write that has itself made its thread a suspect.
  std::array<Observer*, 7> all{&instructions, &bounds, &barriers, &races, &unset, &counter, &log};

  void begin_launch(const Launch& launch) {
    log.launch = launch;
    races.begin_launch();
  }
};

}  // namespace warpglass
