#pragma once

#include <span>
#include <utility>

#include "app/gui/kit/rect.hpp"
#include "core/lab/editing/text_buffer.hpp"

namespace warpglass::gui {

// The editor's strip for finding, replacing, and going to a line.
class FindBar {
 public:
  enum class Mode : std::uint8_t { closed, find, replace, line };
  enum class Outcome : std::uint8_t { nothing, typing, clicked, closed };

  // A selection within a line is what it looks for.
  void open(Mode mode, const TextBuffer& buffer);
  void close() { mode_ = Mode::closed; }
  [[nodiscard]] bool is_open() const { return mode_ != Mode::closed; }

  // Cuts its place off the top of the area.
  Outcome draw(Rect& area, TextBuffer& buffer, bool editable);
  void find_next(TextBuffer& buffer, bool forwards);
  // Empty unless it is open.
  std::span<const TextRange> matches(const TextBuffer& buffer);
  // Whether it has moved the selection since the last call.
  bool take_jump() { return std::exchange(jumped_, false); }

 private:
  const std::vector<TextRange>& all_matches(const TextBuffer& buffer);
  void select_match(TextBuffer& buffer, std::size_t from, bool forwards);
  void find_row(Rect row, TextBuffer& buffer);
  void replace_row(Rect row, TextBuffer& buffer);
  void line_row(Rect row, TextBuffer& buffer);
  bool field(Rect area, const char* name, std::string& text);

  Mode mode_ = Mode::closed;
  std::string wanted_;
  std::string replacement_;
  std::string line_;
  bool match_case_ = false;
  std::string_view field_to_focus_;
  bool typing_ = false;
  bool jumped_ = false;
  std::vector<TextRange> matches_;
  std::uint64_t matched_revision_ = 0;  // zero once the search has changed
};

}  // namespace warpglass::gui
