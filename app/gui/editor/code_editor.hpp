#pragma once

#include "app/gui/editor/find_bar.hpp"
#include "app/gui/editor/text_view.hpp"

namespace warpglass::gui {

// Turns keys, clicks and the context menu into commands on a text.
class CodeEditor {
 public:
  // Takes over the lab's text. A new `document` starts afresh, without the old one's undo.
  void show(int document, const std::string& text, bool editable);
  // Returns the new text if the user changed it.
  std::optional<std::string> draw(Rect area, std::span<const KeyPress> keys,
                                  std::span<const Underline> underlines);

  // Whether plain keys are meant for it. It gives them up when it is no longer drawn.
  [[nodiscard]] bool has_keyboard() const {
    return focus_ != Focus::none && drawn_in_ + 1 >= ImGui::GetFrameCount();
  }
  void focus() { focus_ = Focus::text; }
  void go_to(TextRange range);
  // The same, and the keys stay where they are.
  void reveal(TextRange range);
  [[nodiscard]] const TextBuffer& buffer() const { return buffer_; }

 private:
  enum class Focus : std::uint8_t { none, text, bar };

  struct Action {
    const char* label;
    const char* keys;
    KeyPress press;
    bool edits;
    void (*act)(CodeEditor&);
  };

  static std::span<const Action> actions();
  void take_characters();
  void take_key(KeyPress press);
  bool take_motion_key(KeyPress press);
  void take_editing_key(KeyPress press);
  void take_pointer(Rect area);
  void context_menu();
  void copy();
  void open_bar(FindBar::Mode mode);

  TextBuffer buffer_;
  TextView view_;
  FindBar bar_;
  int document_ = -1;
  int drawn_in_ = -2;
  bool editable_ = true;
  Focus focus_ = Focus::none;
  std::optional<std::size_t> goal_column_;  // of a run of moves up and down
  int clicks_ = 0;                          // in quick succession: a place, a word, a line
  double last_click_ = 0;
  std::optional<TextRange> clicked_;  // while the button is held
};

}  // namespace warpglass::gui
