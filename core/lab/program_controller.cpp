#include "core/lab/program_controller.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/lab/lab.hpp"
#include "core/model/filter.hpp"
#include "core/run/grading/program_review.hpp"

namespace warpglass {

ProgramController::ProgramController(const Services& services, const Snapshot& state, ProgramState& program,
                                     Notices& notices, OnReview on_review, std::function<void()> wake)
    : services_(&services),
      state_(&state),
      program_(&program),
      notices_(&notices),
      on_review_(std::move(on_review)),
      wake_(std::move(wake)),
      views_(wake_),
      runs_(wake_) {}

ProgramController::~ProgramController() = default;

void ProgramController::close() {
  runs_.cancel();
  views_.cancel();
  stop_ = {};
  end_rerun();
  built_.reset();
  views_chosen_.clear();
  *program_ = {};
  draft_ = state_->editor.drafts_opened;
}

void ProgramController::take_build(const BuiltKernel& built) {
  // A mistake in the text may hide its main().
  if (built.kernel || draft_ != state_->editor.drafts_opened) close();
  program_->is_open = program_->is_open || built.form == program_name;
  runs_.cancel();
  stop_ = {};
  program_->running = false;
  if (!built.program) return;
  built_ = built.program;
  run();
}

void ProgramController::show_recorded(const Capture& capture) {
  close();
  program_->is_open = program_->recorded = true;
  show(std::make_shared<const Capture>(capture), false);
}

void ProgramController::run() {
  const std::string& path = state_->editor.draft.value().path;
  ProgramRequest request{.folder = path.empty() ? "" : parent_folder(path),
                         .on_gpu = !state_->device_fault && state_->plan->job.backend != "emulator",
                         .saves_launches = true};
  for (const std::string_view word : words_of(program_->arguments)) request.arguments.emplace_back(word);
  program_->recorded = false;
  views_chosen_.clear();
  show(std::make_shared<const Capture>(), true);
  runs_.start(
      [this, request, program = built_, stop = stop_, input = program_->input](const Progress& progress) {
        const std::stop_callback on_cancel(progress.stop,
                                           [source = stop]() mutable { source.request_stop(); });
        std::optional<std::string> unread = input.empty() ? std::nullopt : std::optional(input + '\n');
        const ProgramListener listener{.input = [&] { return std::exchange(unread, std::nullopt); },
                                       .progress =
                                           [&](const Capture& so_far) {
                                             const std::scoped_lock lock(mutex_);
                                             progress_ = {stop.get_token(),
                                                          std::make_shared<const Capture>(so_far)};
                                             if (wake_) wake_();
                                           }};
        return [this, capture = std::make_shared<const Capture>(
                          program->run(request, listener, stop.get_token()))] { show(capture, false); };
      },
      [this](const Failure& failure) {
        program_->running = false;
        notices_->error(failure.message());
      });
}

void ProgramController::show(std::shared_ptr<const Capture> capture, bool running) {
  ProgramState& program = *program_;
  views_.cancel();
  end_rerun();
  program.launch.reset();
  program.capture = std::move(capture);
  program.running = running;
  on_review_(review_of(*program.capture), running);
  if (running) return;
  // Someone who edits a program keeps their place in it.
  const std::vector<CapturedStep>& steps = program.capture->steps;
  const auto is_saved = [](const CapturedStep& step) { return !step.saved.empty(); };
  const auto first = static_cast<std::size_t>(std::ranges::find_if(steps, is_saved) - steps.begin());
  const std::size_t kept = std::exchange(program.step, std::nullopt).value_or(first);
  if (first < steps.size()) choose(kept < steps.size() && is_saved(steps[kept]) ? kept : first, {}, {}, {});
}

void ProgramController::choose(std::size_t step, std::optional<std::size_t> saved,
                               std::optional<std::size_t> buffer, std::optional<BufferView> view) {
  ProgramState& program = *program_;
  if (!program.capture || step >= program.capture->steps.size()) return;
  const CapturedStep& chosen = program.capture->steps[step];
  const bool is_same = std::exchange(program.step, step) == step;
  on_sliders_ = is_same && rerun_ ? rerun_->snapshot().plan->job.launch : LaunchRequest{};
  const std::size_t repeat = std::min(saved.value_or(SIZE_MAX), chosen.saved.size() - 1);
  // The lab of another launch must not get what is meant for this one.
  if (std::exchange(program.saved, repeat) != repeat || !is_same) end_rerun();
  if (chosen.saved.empty()) {
    views_.cancel();
    end_rerun();
    program.launch.reset();
    return;
  }
  ChosenLaunch launch = choose_launch(*program.capture, chosen, chosen.saved[program.saved]);
  launch.shown = std::min(buffer.value_or(launch.shown), launch.launch.buffers.size() - 1);
  const std::size_t index = launch.launch.buffers[launch.shown].buffer;
  const std::size_t bytes = launch.before().size();
  if (view) {
    const Size size = view->columns != 0 && view->count(bytes) != 0 ? view->size(bytes) : Size{};
    if (size.pixels() == 0 || std::max(size.width, size.height) > max_picture_side)
      fail(Cause::bad_request, "Its {} do not make 1 to {} rows of that length and type.", bytes_text(bytes),
           grouped(max_picture_side));
    views_chosen_[index] = *view;
  }
  const auto known = views_chosen_.find(index);
  launch.view = known != views_chosen_.end() ? known->second : launch.usual_view();

  views_.start(
      [this, launch](const Progress& /*progress*/) mutable {
        launch.view.fit_range(launch.before(), launch.after());
        return
            [this, before = launch.view.picture(launch.before()), after = launch.view.picture(launch.after()),
             ready = std::make_shared<const ChosenLaunch>(launch)] {
              end_rerun();
              std::tie(program_->launch, program_->before, program_->after) = std::tie(ready, before, after);
              if (on_sliders_ != LaunchRequest{}) start_rerun();
            };
      },
      [this](const Failure& failure) { notices_->error(failure.message()); });
}

void ProgramController::start_rerun() {
  if (rerun_ || views_.busy() || !built_ || !program_->launch || program_->recorded) return;
  const Picture picture{.path = "launch",
                        .original = program_->before,
                        .image = program_->before,
                        .title = program_->launch->name};
  rerun_ = std::make_unique<Lab>(*services_, picture,
                                 RunRequest{.op = std::string(filter_name),
                                            .variant = std::string(users_variant),
                                            .backend = "emulator",
                                            .launch = on_sliders_,
                                            .kernel = built_->kernel_for(*program_->launch)},
                                 PictureLimits{}, wake_);
  rerun_->send(command::SetPaused{true});
  program_->rerun = &rerun_->snapshot();
}

void ProgramController::end_rerun() {
  program_->rerun = nullptr;
  rerun_.reset();
}

void ProgramController::apply(const command::ForProgram& any) {
  const ProgramState& program = *program_;
  const auto change = [&](std::size_t buffer, std::optional<BufferView> view) {
    if (program.step) choose(*program.step, program.saved, buffer, view);
  };
  const std::optional<std::size_t> shown =
      program.launch ? std::optional(program.launch->shown) : std::nullopt;
  std::visit(Overloaded{[&](const command::ChooseStep& to) {
                          choose(to.step, to.saved, to.step == program.step ? shown : std::nullopt, {});
                        },
                        [&](const command::ChooseBuffer& to) { change(to.buffer, {}); },
                        [&](const command::SetBufferView& to) { change(shown.value_or(0), to.view); },
                        [&](const command::SetProgramInput& to) {
                          std::tie(program_->arguments, program_->input) = std::tie(to.arguments, to.input);
                        },
                        [&](command::StopProgram) { stop_.request_stop(); },
                        [&](command::StartRerun) { start_rerun(); },
                        [&](const command::ToRerun& to) {
                          if (rerun_)
                            std::visit([&](const auto& command) { rerun_->send(command); }, to.command);
                        }},
             any);
}

// NOLINTBEGIN(misc-no-recursion): the lab of a rerun has no program of its own
bool ProgramController::update() {
  if (draft_ != state_->editor.drafts_opened) close();
  std::unique_lock lock(mutex_);
  auto [token, so_far] = std::exchange(progress_, {});
  lock.unlock();
  bool changed = so_far && program_->running && token == stop_.get_token();
  if (changed) show(std::move(so_far), true);
  changed = runs_.finish() || changed;
  changed = views_.finish() || changed;
  return (rerun_ && rerun_->update()) || changed;
}

void ProgramController::dispatch() {
  if (rerun_) rerun_->dispatch();
}

double ProgramController::idle_us() const { return rerun_ ? rerun_->idle_us() : HUGE_VAL; }
// NOLINTEND(misc-no-recursion)

}  // namespace warpglass
