#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>

#include "app/gui/kit/imgui_compat.hpp"
#include "app/gui/kit/rect.hpp"
#include "core/base/syntax.hpp"
#include "core/lab/editing/text_buffer.hpp"

namespace warpglass::gui {

struct Underline {
  TextRange range;  // within a line
  std::string message;
  ImU32 colour;
};

// Draws the lines of a text that are in view, with their numbers, colours and marks.
class TextView {
 public:
  struct Marks {
    std::span<const Underline> underlines;
    std::span<const TextRange> matches;
    bool caret = false;
  };

  // `interact` is called first, inside the scrolling window, with the area less its scroll bars.
  void draw(Rect area, const TextBuffer& buffer, const Marks& marks,
            const std::function<void(Rect)>& interact);
  void restart() { *this = {}; }
  // A caret that has jumped is brought to the middle, if it is out of view.
  void reveal_caret(bool jumped) { reveal_ = jumped || reveal_.value_or(false); }

  [[nodiscard]] std::size_t place_under(const TextBuffer& buffer, ImVec2 point) const;
  [[nodiscard]] bool is_in_gutter(ImVec2 point) const { return point.x < text_area_.min.x; }
  [[nodiscard]] std::ptrdiff_t page() const {
    return std::max(1, static_cast<int>(text_area_.height() / cell_.y) - 1);
  }

 private:
  void refresh(const TextBuffer& buffer);
  [[nodiscard]] ImVec2 corner_of(std::size_t line, std::size_t column) const;
  [[nodiscard]] Rect box_of(const TextBuffer& buffer, std::size_t line, TextRange range) const;
  void scroll_to_caret(const TextBuffer& buffer);
  void draw_backgrounds(const TextBuffer& buffer, std::size_t line, const Marks& marks) const;
  void draw_tokens(const TextBuffer& buffer, std::size_t line);
  void draw_brackets(const TextBuffer& buffer);
  void draw_number(const TextBuffer& buffer, std::size_t line, const Marks& marks, Rect gutter) const;

  ImVec2 cell_{1, 1};
  ImVec2 origin_{};  // of the text, scrolled
  Rect text_area_{};
  std::optional<bool> reveal_;

  // These follow from the text, and are worked out once for each revision.
  std::uint64_t revision_ = 0;
  std::size_t columns_ = 0;
  Language language_ = Language::cuda;
  std::vector<bool> inside_comment_;
  std::map<std::size_t, SourceLine> coloured_;  // only lines that have been in view
  std::string code_;                            // only once the caret is at a bracket
};

}  // namespace warpglass::gui
