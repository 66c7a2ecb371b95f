#pragma once

#include "core/lab/lab.hpp"

namespace warpglass {

// Runs a lesson's steps in a lab with no window.
class LessonVerifier {
 public:
  explicit LessonVerifier(const Services& services);

  // Returns what is broken in the step; empty if nothing is.
  std::string give(const std::string& lesson, std::size_t step);
  [[nodiscard]] const Snapshot& state() const { return lab_.snapshot(); }
  // Whether the last step has recorded times, in its text or in its tab.
  [[nodiscard]] bool shows_recording() const;

 private:
  void settle();

  Lab lab_;
};

}  // namespace warpglass
