// Finding places in a text.
#pragma once

#include <optional>
#include <span>

#include "core/lab/editing/text_buffer.hpp"

namespace warpglass::editing {

// In order, and without overlaps.
std::vector<TextRange> find_all(std::string_view text, std::string_view wanted, bool match_case);
// The first that starts at `place` or later, or the last that starts before it. The search wraps around.
std::optional<TextRange> nearest_match(std::span<const TextRange> matches, std::size_t place, bool forwards);
// As one step of undo.
void replace_all(TextBuffer& buffer, std::span<const TextRange> matches, std::string_view with);

// The places of the bracket beside the caret, and of its partner. `code` is without comments and strings.
std::optional<std::pair<std::size_t, std::size_t>> matching_brackets(std::string_view code,
                                                                     std::size_t caret);

// The word or sign that a compiler points at; with no column, the line without its margin. Both count from
// one, and the column in bytes.
std::optional<TextRange> range_at(std::string_view text, int line, int column);

// The stretch from the first to the last byte in which two texts differ.
struct Difference {
  Difference(std::string_view old_text, std::string_view new_text);

  // Where a range of the old text is in the new one; nothing if the stretch touches it.
  [[nodiscard]] std::optional<TextRange> follow(TextRange range) const;

  std::size_t begin;
  std::size_t old_end;
  std::size_t new_end;
};

}  // namespace warpglass::editing
