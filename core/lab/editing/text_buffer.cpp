#include "core/lab/editing/text_buffer.hpp"

#include <atomic>
#include <ranges>
#include <utility>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

bool starts_word(char previous, char next) { return !is_word_byte(previous) && is_word_byte(next); }

}  // namespace

bool is_word_byte(char byte) { return is_name_character(byte) || static_cast<unsigned char>(byte) >= 0x80; }

std::size_t column_after(char32_t character, std::size_t column) {
  if (character == '\t') return (column / 4 + 1) * 4;
  // Chinese, Japanese and Korean take two columns.
  const bool wide =
      (character >= 0x2E80 && character <= 0xD7A3) || (character >= 0xFF01 && character <= 0xFF60);
  return column + (wide ? 2 : 1);
}

TextBuffer::TextBuffer(std::string_view text) { splice(0, 0, text); }

std::string_view TextBuffer::text(TextRange range) const {
  return std::string_view(text_).substr(range.begin(), range.end() - range.begin());
}

std::size_t TextBuffer::line_of(std::size_t place) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(line_starts_, place) - line_starts_.begin()) - 1;
}

std::size_t TextBuffer::line_end(std::size_t line) const {
  return line + 1 < lines() ? line_starts_[line + 1] - 1 : text_.size();
}

std::size_t TextBuffer::column_of(std::size_t place) const {
  std::size_t column = 0;
  for (std::string_view rest = text({line_start(line_of(place)), place}); !rest.empty();)
    column = column_after(take_code_point(rest), column);
  return column;
}

std::size_t TextBuffer::place_at(std::size_t line, double column) const {
  std::string_view rest = this->line(line);
  for (std::size_t left = 0; !rest.empty();) {
    const std::size_t place = line_end(line) - rest.size();
    const std::size_t right = column_after(take_code_point(rest), left);
    if (column < static_cast<double>(left + right) / 2) return place;
    left = right;
  }
  return line_end(line);
}

std::size_t TextBuffer::before(std::size_t place) const {
  while (place > 0) {
    if (!continues_character(text_[--place])) break;
  }
  return place;
}

std::size_t TextBuffer::after(std::size_t place) const {
  while (place < text_.size()) {
    if (!continues_character(text_[++place])) break;
  }
  return place;
}

void TextBuffer::select(TextRange range) {
  const auto whole = [&](std::size_t place) {
    place = std::min(place, text_.size());
    return continues_character(text_[place]) ? before(place) : place;
  };
  selection_ = {whole(range.anchor), whole(range.caret)};
  last_stroke_ = Stroke::none;
}

void TextBuffer::splice(std::size_t place, std::size_t length, std::string_view with) {
  static std::atomic<std::uint64_t> revisions{0};
  revision_ = ++revisions;
  text_.replace(place, length, with);
  line_starts_.resize(line_of(place) + 1);
  for (std::size_t at = text_.find('\n', place); at != nowhere; at = text_.find('\n', at + 1))
    line_starts_.push_back(at + 1);
}

bool TextBuffer::Change::absorb(const Change& next, Stroke stroke) {
  if (stroke == Stroke::typing) {
    if (!next.removed.empty() || next.place != place + inserted.size() ||
        starts_word(inserted.back(), next.inserted.front()))
      return false;
    inserted += next.inserted;
  } else if (next.place == place && !starts_word(removed.back(), next.removed.front())) {
    removed += next.removed;
  } else if (next.place + next.removed.size() == place &&
             !starts_word(next.removed.back(), removed.front())) {
    removed.insert(0, next.removed);
    place = next.place;
  } else {
    return false;
  }
  selection_after = next.selection_after;
  return true;
}

void TextBuffer::replace(TextRange range, std::string_view with, TextRange selection, Stroke stroke) {
  Change change{range.begin(), std::string(text(range)), std::string(with), selection_, {}};
  const bool continues = stroke != Stroke::none && stroke == last_stroke_;
  if (change.removed == change.inserted) {
    select(selection);
    return;
  }
  splice(change.place, change.removed.size(), change.inserted);
  select(selection);
  change.selection_after = selection_;
  last_stroke_ = stroke;
  history_.resize(done_);
  if (!continues || !history_.back().absorb(change, stroke)) history_.push_back(std::move(change));
  forget_oldest_changes();
  done_ = history_.size();
}

void TextBuffer::forget_oldest_changes() {
  constexpr std::size_t most_bytes = 64U << 20U;
  std::size_t bytes = 0;
  const auto oldest = std::ranges::find_if(std::views::reverse(history_), [&](const Change& change) {
    bytes += sizeof change + change.removed.size() + change.inserted.size();
    return bytes > most_bytes && &change != &history_.back();
  });
  history_.erase(history_.begin(), oldest.base());
}

void TextBuffer::undo() {
  if (!can_undo()) return;
  const Change& change = history_[--done_];
  splice(change.place, change.inserted.size(), change.removed);
  select(change.selection_before);
}

void TextBuffer::redo() {
  if (!can_redo()) return;
  const Change& change = history_[done_++];
  splice(change.place, change.removed.size(), change.inserted);
  select(change.selection_after);
}

}  // namespace warpglass
