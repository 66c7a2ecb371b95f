#pragma once

#include "core/lab/chain_controller.hpp"
#include "core/lab/commands.hpp"
#include "core/lab/compiler_setup.hpp"
#include "core/lab/editor_controller.hpp"
#include "core/lab/filter_clock.hpp"
#include "core/lab/lesson_controller.hpp"
#include "core/lab/measurer.hpp"
#include "core/lab/picture_loader.hpp"
#include "core/lab/program_controller.hpp"
#include "core/lab/request_controller.hpp"
#include "core/lab/saver.hpp"
#include "core/lab/study_controller.hpp"
#include "core/lab/video/video_controller.hpp"

namespace warpglass {

// The model under the window: hands commands to its controllers, offers a snapshot, and never blocks. Use it
// from one thread. A command that fails leaves a notice and changes nothing else.
class Lab {
 public:
  // Fails as make_plan does. `wake` is called from other threads when update() has work to do.
  Lab(const Services& services, Picture picture, RunRequest job, PictureLimits limits = {},
      const std::function<void()>& wake = {});

  // Loads a lab's history and kernel. The caller sets its request and its picture.
  void adopt(const LabFile& file);
  // The last stage is selected.
  void set_chain(const Chain& chain);
  void open_kernel(const KernelStart& start);

  // Queues the command, so that the snapshot holds still while a frame is drawn.
  void send(Command command) { queue_.push_back(std::move(command)); }
  // Applies commands and finished work. Returns whether there was any.
  bool update();
  // Starts background work. Apart from update(), so that a window can draw first and measure after.
  void dispatch();

  [[nodiscard]] const Snapshot& snapshot() const { return state_; }
  [[nodiscard]] bool settled() const;
  [[nodiscard]] bool ladder_complete() const {
    return settled() && (state_.plays() || measurer_.ladder_complete());
  }
  [[nodiscard]] bool saving() const { return saver_.activity().has_value(); }
  // How long the owner may sleep, unless it is woken.
  [[nodiscard]] double idle_us() const;
  [[nodiscard]] std::size_t cpu_runs() const { return measurer_.cpu_runs(); }

 private:
  [[nodiscard]] bool chain_wants_backends() const;
  [[nodiscard]] bool measurer_must_wait() const;
  void follow_exercise();
  void take_picture(const Picture& picture);
  void apply(const Command& any);
  void apply_request(const command::ForRequests& any);
  void open_file(const std::string& path);
  void open_lesson_at(std::shared_ptr<const Lesson> lesson, std::size_t index);
  void show_entry(const command::ShowEntry& show);
  void set_extras(const Extras& extras);
  void on_measuring_failed(const Failure& failure);
  void on_compiler_installed();
  void on_build(const BuiltKernel& built, bool first_of_draft);

  const Services* services_;
  Snapshot state_;
  std::vector<Command> queue_;
  Notices notices_;
  RequestController requests_;
  FilterClock clock_;
  StudyController studies_;
  LessonController lessons_;
  Measurer measurer_;
  EditorController editor_;
  ProgramController program_;
  PictureLoader pictures_;
  CompilerSetup setup_;
  Saver saver_;
  ChainController chain_;
  VideoController video_;
};

}  // namespace warpglass
