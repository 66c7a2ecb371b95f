#pragma once

#include "core/lab/commands.hpp"
#include "core/lab/compiler_setup.hpp"
#include "core/lab/kernel_desk.hpp"
#include "core/lab/lesson_desk.hpp"
#include "core/lab/measurer.hpp"
#include "core/lab/picture_desk.hpp"
#include "core/lab/study_desk.hpp"

namespace warpglass {

// The model under the window: takes commands, offers a snapshot, and never blocks. Use it from one
// thread. A command that fails leaves a notice and changes nothing else.
class Lab {
 public:
  // Fails as make_plan does. `wake` is called from other threads when update() has work to do.
  Lab(const Backends& backends, Picture picture, Job job, PictureLimits limits = {},
      const std::function<void()>& wake = {});

  // Takes on a lab's notebook. Its job and picture are the caller's to set.
  void adopt(const LabFile& file);

  // Queues the command, so that the snapshot holds still while a frame is drawn.
  void send(Command command) { queue_.push_back(std::move(command)); }
  // Applies commands and finished work. Returns whether there was any.
  bool update();
  // Starts background work. Apart from update(), so that a window can draw first and measure after.
  void dispatch() { measurer_.dispatch(state_.repeats()); }

  [[nodiscard]] const Snapshot& snapshot() const { return state_; }
  [[nodiscard]] bool settled() const {
    return queue_.empty() && !state_.activity && measurer_.settled() && kernels_.settled();
  }
  [[nodiscard]] bool ladder_complete() const { return settled() && measurer_.ladder_complete(); }
  [[nodiscard]] bool saving() const { return saver_.busy(); }
  // How long the owner may sleep, unless it is woken.
  [[nodiscard]] double idle_us() const;
  [[nodiscard]] std::size_t cpu_runs() const { return measurer_.cpu_runs(); }

 private:
  void apply(const command::SelectOperation& select);
  void apply(const command::SelectVariant& select);
  void apply(const command::SelectBackend& select);
  void apply(const command::StartBackends& start);
  void apply(const command::SetLaunch& set);
  void apply(const command::SetSetting& set);
  void apply(const command::SetTransfer& set);
  void apply(const command::SetExtras& set);
  void apply(const command::OpenPicture& open);
  void apply(const command::OpenPattern& open);
  void apply(const command::StepPicture& step);
  void apply(const command::AnswerOffer& answer);
  void apply(const command::AnswerCompilerOffer& answer) { setup_.answer(answer.accepted); }
  void apply(const command::Resize& resize);
  void apply(const command::SaveOutput& save);
  void apply(const command::SaveLab& save);
  void apply(const command::OpenRecording& open);
  void apply(const command::ExportTrace& save);
  void apply(const command::ChooseSource& choose);
  void apply(const command::Inspect& inspect);
  void apply(const command::RemoveEntry& remove);
  void apply(const command::ShowEntry& show);
  void apply(command::Act act);
  void apply(const command::NewKernel& make);
  void apply(const command::TakeUpDraft& take) { kernels_.take_up(take.keepsake); }
  void apply(const command::EditKernel& edit) { kernels_.edit(edit.text, edit.op); }
  void apply(const command::RunKernel& /*run*/) { kernels_.run(); }
  void apply(const command::SaveKernel& save) { kernels_.save(save.path); }
  void apply(const command::CloseKernel& /*close*/) { kernels_.discard(); }
  void apply(const command::OpenLesson& open);
  void apply(const command::MoveInLesson& move);
  void apply(const command::CloseLesson& /*close*/) { lessons_.close(); }
  void apply(const command::Export& save);
  void apply(const command::ShowNote& show) { state_.notify(false, show.text); }
  void apply(const command::SetPaused& set);
  void apply(const command::ShowError& show);
  void apply(const command::DismissNotice& dismiss);
  void apply(const command::ReportLiveTimes& report);
  void apply(const command::ReportFailure& report);

  void set_job(Job job) { set_job(std::move(job), state_.picture); }
  void set_job(Job job, const Picture& picture);
  void switch_to(const std::string& op, const std::string& variant, const std::string& backend,
                 std::optional<int> device = {});
  void save_in_background(const std::string& path, std::function<void(const Progress&)> save);
  void run_kernel(const std::shared_ptr<UserKernel>& kernel, bool first_of_draft);
  [[nodiscard]] std::optional<LaunchRequest> launch_of_unrun_kernel() const;
  void leave_device(const Failure& failure);

  const Backends* backends_;
  Snapshot state_;
  std::vector<Command> queue_;
  // What the user last chose, so that coming back to a variant or an operation restores it.
  std::map<std::pair<std::string, std::string>, LaunchRequest> launches_;
  std::map<std::string, Settings> settings_;
  std::shared_ptr<UserKernel> kernel_;  // the last that was built
  // The draft that came as a lab's job and has not run yet, by its count in drafts_opened, and its launch.
  std::optional<int> unrun_draft_;
  LaunchRequest unrun_launch_;
  std::string saving_text_;
  StudyDesk studies_;
  LessonDesk lessons_;
  Measurer measurer_;
  KernelDesk kernels_;
  PictureDesk desk_;
  CompilerSetup setup_;
  Worker saver_;
};

}  // namespace warpglass
