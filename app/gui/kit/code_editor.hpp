#pragma once

#include <map>
#include <optional>
#include <string>

#include "app/gui/kit/rect.hpp"

namespace warpglass::gui {

// ImGui's text field does the editing, unseen; the colours, the line numbers and the caret are drawn here.
class CodeEditor {
 public:
  struct Remark {
    std::string text;
    ImU32 colour;
  };

  // Returns the new text if the user changed it. A new `document` starts afresh, without the old one's undo.
  std::optional<std::string> draw(Rect area, int document, const std::string& text, bool editable,
                                  const std::map<int, Remark>& remarks, bool escape_pressed);
  void focus() { take_focus_ = true; }
  void go_to_line(int line) { wanted_line_ = line; }

 private:
  static int on_edit(ImGuiInputTextCallbackData* data);
  void keep_caret_in_view(ImVec2 caret, Rect area) const;

  std::string buffer_;
  int document_ = -1;
  int generation_ = 0;  // of the field: ImGui ignores outside changes to one that is being typed in
  int caret_ = 0;
  int length_before_ = 0;
  bool typing_ = false;  // as opposed to pasting, or having just clicked
  bool caret_moved_ = false;
  bool take_focus_ = false;
  int wanted_line_ = 0;
};

}  // namespace warpglass::gui
