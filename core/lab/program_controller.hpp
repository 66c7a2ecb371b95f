#pragma once

#include "core/base/worker.hpp"
#include "core/lab/commands.hpp"
#include "core/lab/notices.hpp"
#include "core/model/user_program.hpp"

namespace warpglass {

class Lab;

// Runs the whole program that the editor has built, and prepares the launch that the user chooses.
class ProgramController {
 public:
  using OnReview = std::function<void(const Review&, bool running)>;

  ProgramController(const Services& services, const Snapshot& state, ProgramState& program, Notices& notices,
                    OnReview on_review, std::function<void()> wake);
  ProgramController(const ProgramController&) = delete;
  ProgramController& operator=(const ProgramController&) = delete;
  ~ProgramController();

  // Of any form. A program is run at once.
  void take_build(const BuiltKernel& built);
  void show_recorded(const Capture& capture);
  void apply(const command::ForProgram& any);

  // Returns whether anything changed.
  bool update();
  void dispatch();
  [[nodiscard]] bool working() const { return runs_.busy() || views_.busy(); }
  [[nodiscard]] double idle_us() const;

 private:
  void close();
  void run();
  void show(std::shared_ptr<const Capture> capture, bool running);
  void choose(std::size_t step, std::optional<std::size_t> saved, std::optional<std::size_t> buffer,
              std::optional<BufferView> view);
  void start_rerun();
  void end_rerun();

  const Services* services_;
  const Snapshot* state_;
  ProgramState* program_;
  Notices* notices_;
  OnReview on_review_;
  std::function<void()> wake_;
  int draft_ = 0;  // by its count in drafts_opened
  std::shared_ptr<const UserProgram> built_;
  std::stop_source stop_;
  std::map<std::size_t, BufferView> views_chosen_;  // by buffer
  LaunchRequest on_sliders_;
  std::unique_ptr<Lab> rerun_;
  std::mutex mutex_;
  std::pair<std::stop_token, std::shared_ptr<const Capture>>
      progress_;  // from the run's thread, with that run's token
  Worker views_;
  Worker runs_;
};

}  // namespace warpglass
