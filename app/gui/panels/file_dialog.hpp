#pragma once

#include "app/gui/frame.hpp"
#include "core/media/folder.hpp"

namespace warpglass::gui {

struct SaveKind;

// Opens or saves a file, as the view's dialog says.
class FileDialog {
 public:
  void draw(Frame& frame);

 private:
  void start(const Frame& frame);
  void enter(const std::string& folder);
  void choose(Frame& frame, const std::string& path);
  void close(Frame& frame);
  void draw_places(Frame& frame, Rect area);
  void draw_entries(Frame& frame, Rect area);
  void draw_footer(Frame& frame, Rect area);

  bool active_ = false;
  const SaveKind* saving_ = nullptr;  // null when opening
  bool show_everything_ = false;
  bool focus_field_ = false;
  std::string folder_;
  std::vector<FolderEntry> entries_;
  std::vector<std::string> recent_;
  std::string typed_;
  std::string error_;
  std::string to_overwrite_;  // waiting for the user's yes
};

}  // namespace warpglass::gui
