#pragma once

#include "core/documents/lessons/lesson.hpp"

namespace warpglass {

// The open lesson, and the place in it.
struct LessonState {
  std::shared_ptr<const Lesson> lesson;  // null for none
  std::size_t index = 0;
  bool revealed = false;
  // Goes up each time that a step's job has been set up, so that the view can follow.
  int arrivals = 0;
  bool arriving = false;
  std::shared_ptr<const Measured> measured;  // null until the step's figures are in
  std::string stand_in{};                    // says what runs in place of a job that cannot run here

  [[nodiscard]] const Step& step() const { return lesson->steps[index]; }
  [[nodiscard]] bool asking() const { return !revealed && !step().question.empty(); }
  [[nodiscard]] const StepLayout& layout() const { return step().layout_when(revealed); }
};

}  // namespace warpglass
