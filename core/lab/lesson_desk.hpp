#pragma once

#include "core/lab/picture_desk.hpp"
#include "core/lab/study_desk.hpp"

namespace warpglass {

// Sets the lab up for each step of a lesson, and measures the step's figures ahead of the other errands.
class LessonDesk final : public Errands {
 public:
  using SetJob = std::function<void(const Job&, const Picture&)>;

  LessonDesk(const Backends& backends, Snapshot& state, StudyDesk& studies, PictureDesk& pictures,
             SetJob set_job)
      : backends_(&backends),
        state_(&state),
        lectern_(&state.lectern),
        studies_(&studies),
        pictures_(&pictures),
        set_job_(std::move(set_job)) {}

  void open(std::shared_ptr<const Lesson> lesson, std::size_t index);
  // On, a question is answered before its step is left.
  void move(int direction);
  void close();

  [[nodiscard]] bool waiting() const override { return wants_figures() || studies_->waiting(); }
  Worker::Task next(Runner& runner) override;
  void give_up(const Failure& failure) override;

 private:
  [[nodiscard]] bool has_gpu() const { return backends_->has("cuda") && !state_->device_fault; }
  [[nodiscard]] bool wants_figures() const {
    return lectern_->lesson && !lectern_->arriving && !lectern_->measured;
  }
  void go_to(std::size_t index, bool revealed);
  void arrive(const Picture& picture, const std::optional<Notebook>& recorded);
  void start_studies(const Step& step);

  const Backends* backends_;
  Snapshot* state_;
  Lectern* lectern_;
  StudyDesk* studies_;
  PictureDesk* pictures_;
  SetJob set_job_;
  int visit_ = 0;
};

}  // namespace warpglass
