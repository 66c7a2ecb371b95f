#pragma once

#include "core/documents/drafts.hpp"
#include "core/run/grading/grading.hpp"
#include "core/run/grading/review.hpp"

namespace warpglass {

// A kernel to open in the editor and to run: a file, or else a text. Both may be empty.
struct KernelStart {
  std::string path{};
  std::string text{};
  std::string op = "gray";
  bool may_be_filter = true;
  // For a filter, since no plan can hold these until it is built.
  LaunchRequest launch{};
  Settings settings{};
};

// The kernel that the user is writing, and what is known of it.
struct EditorState {
  std::optional<Draft> draft;
  int drafts_opened = 0;
  std::vector<Draft> set_aside;  // other unsaved texts

  bool building = false;
  bool reviewing = false;
  bool build_failed = false;
  bool setup_would_help = false;  // the last build found no CUDA compiler
  // Of the text that was last run, which the draft may have moved on from.
  std::string run_text{};
  std::string binding{};
  std::shared_ptr<const Review> review{};
  // Set while the draft is the work on one.
  std::shared_ptr<const Exercise> exercise{};
  std::shared_ptr<const Grading> grading{};
  std::size_t chosen_case = 0;
};

}  // namespace warpglass
