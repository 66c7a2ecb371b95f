// Unsaved kernels, kept on disk as they are typed, so that they outlive a crash or a quit.
#pragma once

#include "core/run/grading/kernel_file.hpp"

namespace warpglass {

struct Draft {
  std::string op = "gray";
  std::string path{};  // empty until it is first saved
  KernelFile file{};
  bool unsaved = false;
  std::string autosave_path{};  // the file that holds it while it is unsaved
  bool autosaved = false;       // that file holds the text as it is now

  [[nodiscard]] std::string name() const;
};

// $XDG_STATE_HOME/warpglass/drafts, or empty if there is no home folder.
std::string drafts_folder();

// Writes or removes the autosave file, as `unsaved` says. Fails if it cannot be written.
void keep_draft(const std::string& folder, Draft& draft);

// Those that no other open window is editing, newest first.
std::vector<Draft> kept_drafts(const std::string& folder);

}  // namespace warpglass
