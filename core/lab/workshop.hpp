#pragma once

#include "core/user/drafts.hpp"
#include "core/user/review.hpp"

namespace warpglass {

// The kernel that the user is writing, and what is known of it.
struct Workshop {
  std::optional<Draft> draft;
  int drafts_opened = 0;
  std::vector<Draft> set_aside;  // other unsaved texts

  bool building = false;
  bool reviewing = false;
  bool build_failed = false;
  // Of the text that was last run, which the draft may have moved on from.
  std::string run_text;
  std::shared_ptr<const Review> review;
};

}  // namespace warpglass
