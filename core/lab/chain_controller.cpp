#include "core/lab/chain_controller.hpp"

namespace warpglass {

Chain ChainController::earlier_stages() const {
  Chain chain = state_->chain.jobs();
  chain.resize(state_->chain.selected);
  return chain;
}

bool ChainController::lacks_input() const {
  return state_->chain.selected > 0 &&
         (input_is_of_ != state_->picture.image || input_is_after_ != earlier_stages());
}

bool ChainController::lacks_readings() const {
  return state_->chain.is_chain() &&
         (readings_->picture != state_->picture.image || readings_->chain != state_->chain.jobs() ||
          readings_->switches != state_->chain.switches);
}

bool ChainController::update() {
  if (state_->chain.selected == 0) input_is_of_ = {};
  if (!state_->chain.is_chain()) *readings_ = {};
  return worker_.finish();
}

void ChainController::start() {
  worker_.start(lacks_input() ? compute_input() : measure(),
                [this](const Failure& failure) { notices_->error(failure.message()); });
}

Worker::Task ChainController::compute_input() {
  return [this, earlier = earlier_stages(), picture = state_->picture.image](const Progress& progress) {
    Image input;
    const auto failure = attempt([&] {
      input = ChainRunner(*services_, earlier)
                  .run(picture, {}, earlier.size() - 1, progress.stop)
                  .stages.back()
                  .outputs.picture();
    });
    return [this, earlier, picture, input, failure] {
      if (picture != state_->picture.image || earlier != earlier_stages()) return;
      input_is_after_ = earlier;
      input_is_of_ = picture;
      // The stage before has a view that shows what is wrong with it, or leads on to the one at fault.
      const auto problem = attempt([&] {
        if (failure) requests_->apply(command::SelectStage{earlier.size() - 1});
        if (failure) throw Failure(*failure);
        requests_->set_stage_input(input);
      });
      if (problem) notices_->error(problem->message());
    };
  };
}

Worker::Task ChainController::measure() {
  return [this, made = ChainReadings{state_->chain.jobs(), state_->picture.image, state_->chain.switches}](
             const Progress& progress) mutable {
    made.failure = attempt([&] {
      ChainRunner runner(*services_, made.chain);
      ChainRun run = runner.run(made.picture, {}, {}, progress.stop);
      judge_stages(run, *services_, progress.stop);
      for (Result& stage : run.stages) {
        made.kernel_us.push_back(median(stage.plan->backend->time(
            *stage.plan, Method::warm, {.least = 1, .most = 15, .budget_us = 30'000}, progress.stop)));
        made.correct.push_back(stage.correct());
      }
      made.plain_us = runner.frame_us(made.picture, {});
      if (made.switches != ChainSwitches{}) made.switched_us = runner.frame_us(made.picture, made.switches);
    });
    return [this, made] { *readings_ = made; };
  };
}

}  // namespace warpglass
