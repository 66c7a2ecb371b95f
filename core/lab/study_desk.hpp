#pragma once

#include "core/lab/measurer.hpp"
#include "core/lab/snapshot.hpp"

namespace warpglass {

// Runs traces, explanations, inspections, sweeps and scalings as errands of the measurer, in short
// steps, and keeps the notebook.
class StudyDesk final : public Errands {
 public:
  explicit StudyDesk(Snapshot& state) : state_(&state), studies_(&state.studies) {}

  // Call after the snapshot's plan has changed.
  void plan_changed();
  void choose_source(const GpuModel* model, bool prefer_kept);
  void inspect(std::optional<PixelAt> pixel) { pixel_ = pixel; }
  void start_sweep();
  void start_scaling();
  void stop();

  void pin_result();
  void keep_trace();
  // `entry` is one of the notebook's. Bringing one to the front makes it the one on show.
  void remove(const void* entry);
  void bring_to_front(const void* entry);
  // Takes the place of what earlier files brought. What was measured here stays.
  void adopt(const Notebook& opened);
  // With the trace and the explanation on show.
  [[nodiscard]] Notebook notebook_to_save() const;

  [[nodiscard]] bool waiting() const override;
  Worker::Task next(Runner& runner) override;
  void give_up(const Failure& failure) override;

 private:
  enum class Errand : std::uint8_t { none, inspection, trace, why, sweep, scaling, forget };

  [[nodiscard]] Errand next_errand() const;
  void look_in_notebook();
  template <class Answer>
  Worker::Task answer(Study<Answer>& study, std::function<Answer(const Progress&)> work);
  template <class Entry>
  Worker::Task continue_with(Kept<Entry>& list, const Entry*& running, bool& flag,
                             std::function<void(Entry&, const Progress&)> step);

  Snapshot* state_;
  Studies* studies_;
  std::optional<PixelAt> pixel_;
  std::optional<PixelAt> inspected_;
  std::shared_ptr<Examiner> examiner_in_use_;
  // What is being filled in, and the plan that it started from.
  const Sweep* sweep_ = nullptr;
  const Scaling* scaling_ = nullptr;
  PlanPtr studied_;
};

}  // namespace warpglass
