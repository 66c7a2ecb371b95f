#pragma once

#include "core/lab/lab.hpp"

namespace warpglass {

// Gives a lesson's steps in a lab with no window.
class Rehearsal {
 public:
  explicit Rehearsal(const Backends& backends);

  // Returns what is broken in the step; empty if nothing is.
  std::string give(const std::string& lesson, std::size_t step);
  [[nodiscard]] const Snapshot& state() const { return lab_.snapshot(); }
  // Whether the step last given has recorded times, in its text or in its tab.
  [[nodiscard]] bool shows_recording() const;

 private:
  void settle();

  Lab lab_;
};

}  // namespace warpglass
