#pragma once

#include "core/analysis/stepping/record_block.hpp"
#include "core/lab/measurer.hpp"
#include "core/lab/notices.hpp"

namespace warpglass {

// Runs traces, explanations, inspections, sweeps and scalings as tasks of the measurer, in short
// steps, and keeps the history.
class StudyController final : public BackgroundTasks {
 public:
  StudyController(const Snapshot& state, Studies& studies, Notices& notices)
      : state_(&state), studies_(&studies), notices_(&notices) {}

  void apply(const command::ForStudies& any);
  // Call these after the snapshot's plan, or its extras, have changed.
  void plan_changed();
  void extras_changed();

  void choose_source(const GpuModel* model, bool prefer_kept);
  void inspect(std::optional<PixelAt> pixel) { pixel_ = pixel; }
  void open_block(StepRequest request);
  void start_sweep();
  void start_scaling();
  void stop();

  // `entry` is one of the history's. Bringing one to the front makes it the one on show.

  void bring_to_front(const void* entry);
  // Takes the place of what earlier files brought. What was measured here stays.
  void adopt(const History& opened);
  // With the trace and the explanation on show.
  [[nodiscard]] History history_to_save() const;

  [[nodiscard]] bool waiting() const override;
  Worker::Task next(Runner& runner) override;
  void give_up(const Failure& failure) override;
  [[nodiscard]] int generation() const override { return generation_; }

 private:
  enum class TaskKind : std::uint8_t {
    none,
    inspection,
    trace,
    why,
    steps,
    code,
    compared_code,
    sweep,
    scaling,
    forget
  };

  [[nodiscard]] TaskKind next_task() const;
  void act(command::StudyAction action);
  void pin_result();
  void keep_trace();
  void remove(const void* entry);
  void look_in_history();
  void choose_code(const command::ChooseCode& choice);
  Worker::Task explain_task();
  Worker::Task list_code_task(Study<CodeListing>& study, PlanPtr plan, std::optional<std::size_t> launch);
  template <class Answer>
  Worker::Task answer(Study<Answer>& study, std::function<Answer(const Progress&)> work);
  template <class Entry>
  Worker::Task continue_with(Kept<Entry>& list, const Entry*& running, bool& flag,
                             std::function<void(Entry&, const Progress&)> step);

  const Snapshot* state_;
  Studies* studies_;
  Notices* notices_;
  int generation_ = 0;
  std::optional<PixelAt> pixel_;
  std::optional<PixelAt> inspected_;
  std::shared_ptr<LaunchAnalyzer> analyzer_in_use_;
  // What is being filled in, and the plan that it started from.
  const Sweep* sweep_ = nullptr;
  const Scaling* scaling_ = nullptr;
  PlanPtr studied_;
  const GpuModel* studied_model_ = nullptr;
  // A kept report from before there were estimates, which is shown once it has been given one.
  std::shared_ptr<const PerformanceReport> unestimated_;
  std::string stepped_variant_;
  BlockRecorder block_recorder_;  // only the worker's thread touches it
};

}  // namespace warpglass
