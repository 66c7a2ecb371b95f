#include "core/lab/compiler_setup.hpp"

namespace warpglass {

CompilerSetup::CompilerSetup(const Backends& backends, Snapshot& state, std::function<void()> on_installed,
                             std::function<void()> wake)
    : backends_(&backends),
      state_(&state),
      on_installed_(std::move(on_installed)),
      wake_(wake),
      worker_(std::move(wake)) {}

void CompilerSetup::answer(bool accepted) {
  state_->compiler_offer = {accepted ? CompilerOffer::State::downloading : CompilerOffer::State::answered,
                            "looking for a compiler"};
  if (!accepted) {
    worker_.cancel();
    return;
  }
  worker_.start(
      [this](const Progress& progress) {
        const auto say = [this](std::string_view text) {
          const std::scoped_lock lock(mutex_);
          progress_ = text;
          if (wake_) wake_();
        };
        return [this, name = backends_->install_compiler(say, progress.stop)] {
          state_->compiler_offer = {CompilerOffer::State::answered};
          state_->notify(false, name + " is ready, and builds your kernels from now on.");
          on_installed_();
        };
      },
      [this](const Failure& failure) {
        state_->compiler_offer = {CompilerOffer::State::answered};
        state_->notify(true, failure.message() + " `warpglass setup` says what was tried.");
      });
}

bool CompilerSetup::update() {
  const bool ended = worker_.finish();
  const std::scoped_lock lock(mutex_);
  if (progress_.empty()) return ended;
  state_->compiler_offer.progress = std::exchange(progress_, "");
  return true;
}

}  // namespace warpglass
