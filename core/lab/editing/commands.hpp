// What an editor's keys do to a text. Each command is at most one step of undo.
#pragma once

#include "core/lab/editing/text_buffer.hpp"

namespace warpglass::editing {

enum class Motion : std::uint8_t {
  left,
  right,
  word_left,
  word_right,
  line_start,  // the first character that is not blank, and from there the margin
  line_end,
  text_start,
  text_end
};

void move(TextBuffer& buffer, Motion motion, bool selecting);
// To `column`, which the caller keeps, so that a short line on the way does not lose it.
void move_by_lines(TextBuffer& buffer, std::ptrdiff_t lines, std::size_t column, bool selecting);
TextRange word_at(const TextBuffer& buffer, std::size_t place);
// With its line end.
TextRange whole_line_at(const TextBuffer& buffer, std::size_t place);

// These replace the selection.
void type(TextBuffer& buffer, std::string_view character);
void paste(TextBuffer& buffer, std::string_view text);
void break_line(TextBuffer& buffer);
// Without a selection, as far as the motion goes.
void erase(TextBuffer& buffer, Motion motion);

// Without a selection, it fills up to the next level at the caret.
void indent(TextBuffer& buffer);
void outdent(TextBuffer& buffer);
void toggle_comment(TextBuffer& buffer);
// Takes over a text that was changed elsewhere, and keeps the selection where it can.
void adopt(TextBuffer& buffer, std::string_view text);

}  // namespace warpglass::editing
