#pragma once

#include "core/lab/notices.hpp"
#include "core/media/array_files.hpp"
#include "core/run/planning.hpp"

namespace warpglass {

// Turns the user's choices into the current plan, and remembers them for each variant and operation.
class RequestController {
 public:
  // `on_plan` is called after the plan has changed.
  RequestController(const Services& services, Selection& selection, const EditorState& editor,
                    Notices& notices, std::function<void()> on_plan);

  void apply(const command::ForRequests& any);
  // Fails as make_plan does, and then changes nothing.
  void set(RunRequest job, const Picture& picture);
  // The same for a whole chain.
  void set_chain(ChainChoice chain, const Picture& picture);
  // The output of the stages before the selected one.
  void set_stage_input(const Image& input);
  // Goes back to a history entry's request, on the current picture and, if it can, the current back end.
  void return_to(const Setup& setup, Transfer transfer);

  // Other arrays that do not fit it are closed.
  void take_array(const std::string& op, const std::string& name, const OpenedArray& opened);
  void run_kernel(const std::shared_ptr<UserKernel>& kernel, bool first_of_draft);
  [[nodiscard]] bool has_built(std::string_view source) const {
    return kernel_ && kernel_->variant().text == source;
  }
  [[nodiscard]] bool has_filter() const { return kernel_ && kernel_->variant().filter; }
  // The editor's draft came with this job, whose launch and settings it gets when it is first run.
  void hold_for_draft(const RunRequest& job);
  [[nodiscard]] const RunRequest* job_held_for_draft() const;
  // While a filter moves, each new plan gets this time, so that its picture does not jump back.
  void set_time(std::optional<double> seconds) { seconds_ = seconds; }

  // Gives the GPU up after a fault, and moves to the emulator.
  void leave_device(const Failure& failure);

 private:
  void edit_chain(const std::function<void(ChainChoice&)>& edit);
  void add_stage(const std::string& op);
  void change(const std::function<void(RunRequest&)>& edit);
  void select_operation(const std::string& name);
  void select_backend(const std::string& name, int device);
  void start_backends();
  void switch_to(const std::string& op, const std::string& variant, const std::string& backend,
                 std::optional<int> device = {});

  const Services* services_;
  Selection* selection_;
  const EditorState* editor_;
  Notices* notices_;
  std::function<void()> on_plan_;
  std::map<std::pair<std::string, std::string>, LaunchRequest> launches_;
  std::map<std::string, Settings> settings_;
  std::map<std::string, InputArrays> arrays_;
  std::shared_ptr<UserKernel> kernel_;  // the last that was built
  std::optional<int> held_draft_;       // by its count in drafts_opened
  RunRequest held_job_;
  std::optional<double> seconds_;
  Image stage_input_;
};

}  // namespace warpglass
