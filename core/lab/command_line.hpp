#pragma once

#include "core/documents/views.hpp"
#include "core/lab/snapshot.hpp"

namespace warpglass {

// The words that ask for this job on this picture. An "auto" back end is left out.
std::vector<std::string> job_flags(const Chain& chain, const Picture& picture);

struct ViewChoice {
  Tab tab = Tab::source;
  CompareMode mode = CompareMode::wipe;
  bool block_grid = false;
};

// What opens the window as it now is, quoted for a POSIX shell. Fails for a kernel that is in no file.
std::string command_line_of(const Snapshot& lab, const ViewChoice& view, bool as_lesson);

}  // namespace warpglass
