#pragma once

#include "core/lab/editor_controller.hpp"
#include "core/lab/notices.hpp"
#include "core/lab/picture_loader.hpp"
#include "core/lab/request_controller.hpp"
#include "core/lab/study_controller.hpp"

namespace warpglass {

// Sets the lab up for each step of a lesson, and measures the step's figures ahead of the other tasks.
class LessonController final : public BackgroundTasks {
 public:
  LessonController(const Services& services, const Snapshot& state, LessonState& lesson_state,
                   Notices& notices, RequestController& requests, StudyController& studies,
                   PictureLoader& pictures, EditorController& editor)
      : services_(&services),
        state_(&state),
        lesson_state_(&lesson_state),
        notices_(&notices),
        requests_(&requests),
        studies_(&studies),
        pictures_(&pictures),
        editor_(&editor) {}

  void open(std::shared_ptr<const Lesson> lesson, std::size_t index);
  void apply(const command::ForLessons& any);
  // Call after the picture loader has finished its work.
  void update();

  [[nodiscard]] bool waiting() const override { return wants_figures() || studies_->waiting(); }
  Worker::Task next(Runner& runner) override;
  void give_up(const Failure& failure) override;
  [[nodiscard]] int generation() const override { return visit_ + studies_->generation(); }

 private:
  [[nodiscard]] bool has_gpu() const { return services_->backends.has("cuda") && !state_->device_fault; }
  [[nodiscard]] bool wants_figures() const {
    return lesson_state_->lesson && !lesson_state_->arriving && !lesson_state_->measured;
  }
  // A step's question is answered before the lesson moves on.
  void move(int direction);
  void close();
  void go_to(std::size_t index, bool revealed);
  void arrive(const Picture& picture, const std::optional<History>& recorded);
  void take_file(const std::optional<StepFile>& file);
  void start_studies(const Step& step);

  const Services* services_;
  const Snapshot* state_;
  LessonState* lesson_state_;
  Notices* notices_;
  RequestController* requests_;
  StudyController* studies_;
  PictureLoader* pictures_;
  EditorController* editor_;
  std::string own_text_;  // that the lesson has put into the editor
  int visit_ = 0;  // counts the steps entered and left, so that late work for an earlier one is dropped
};

}  // namespace warpglass
