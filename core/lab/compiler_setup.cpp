#include "core/lab/compiler_setup.hpp"

namespace warpglass {

CompilerSetup::CompilerSetup(const Services& services, const EditorState& editor, CompilerOffer& offer,
                             Notices& notices, std::function<void()> on_installed, std::function<void()> wake)
    : services_(&services),
      editor_(&editor),
      offer_(&offer),
      notices_(&notices),
      on_installed_(std::move(on_installed)),
      wake_(wake),
      worker_(std::move(wake)) {}

void CompilerSetup::answer(bool accepted) {
  *offer_ = {accepted ? CompilerOffer::State::downloading : CompilerOffer::State::answered,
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
        return [this, name = services_->compiler->install(say, progress.stop)] {
          *offer_ = {CompilerOffer::State::answered};
          notices_->note(name + " is ready, and builds your kernels from now on.");
          on_installed_();
        };
      },
      [this](const Failure& failure) {
        *offer_ = {CompilerOffer::State::answered};
        notices_->error(failure.message() + " `warpglass setup` says what was tried.");
      });
}

bool CompilerSetup::update() {
  if (editor_->setup_would_help && offer_->state == CompilerOffer::State::not_needed)
    offer_->state = CompilerOffer::State::open;
  const bool ended = worker_.finish();
  const std::scoped_lock lock(mutex_);
  if (progress_.empty()) return ended;
  offer_->progress = std::exchange(progress_, "");
  return true;
}

}  // namespace warpglass
