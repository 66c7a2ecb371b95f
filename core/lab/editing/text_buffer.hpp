#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

// In bytes. The caret is the end that moves.
struct TextRange {
  std::size_t anchor = 0;
  std::size_t caret = 0;

  static TextRange at(std::size_t place) { return {place, place}; }
  [[nodiscard]] std::size_t begin() const { return std::min(anchor, caret); }
  [[nodiscard]] std::size_t end() const { return std::max(anchor, caret); }
  [[nodiscard]] bool empty() const { return anchor == caret; }
  bool operator==(const TextRange&) const = default;
};

// UTF-8 text with its lines, its selection and its undo history. Lines and columns count from zero.
class TextBuffer {
 public:
  // Keystrokes of one kind are undone together, a word at a time.
  enum class Stroke : std::uint8_t { none, typing, erasing };

  explicit TextBuffer(std::string_view text = {});

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string_view text(TextRange range) const;
  // It changes with the text, and no other buffer has the same.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  [[nodiscard]] std::size_t lines() const { return line_starts_.size(); }
  [[nodiscard]] std::size_t line_of(std::size_t place) const;
  [[nodiscard]] std::size_t line_start(std::size_t line) const { return line_starts_[line]; }
  [[nodiscard]] std::size_t line_end(std::size_t line) const;
  [[nodiscard]] std::string_view line(std::size_t line) const {
    return text({line_start(line), line_end(line)});
  }
  [[nodiscard]] std::size_t column_of(std::size_t place) const;
  // The nearest place between two characters.
  [[nodiscard]] std::size_t place_at(std::size_t line, double column) const;
  // One character further, within the text.
  [[nodiscard]] std::size_t before(std::size_t place) const;
  [[nodiscard]] std::size_t after(std::size_t place) const;

  [[nodiscard]] TextRange selection() const { return selection_; }
  void select(TextRange range);

  // `selection` is in the new text.
  void replace(TextRange range, std::string_view with, TextRange selection, Stroke stroke = Stroke::none);
  [[nodiscard]] bool can_undo() const { return done_ > 0; }
  [[nodiscard]] bool can_redo() const { return done_ < history_.size(); }
  void undo();
  void redo();

 private:
  struct Change {
    std::size_t place;
    std::string removed;
    std::string inserted;
    TextRange selection_before;
    TextRange selection_after;

    [[nodiscard]] bool absorb(const Change& next, Stroke stroke);
  };

  void splice(std::size_t place, std::size_t length, std::string_view with);
  void forget_oldest_changes();

  std::string text_;
  std::vector<std::size_t> line_starts_{0};
  std::uint64_t revision_ = 0;
  TextRange selection_;
  std::deque<Change> history_;
  std::size_t done_ = 0;  // the rest of the history has been undone
  Stroke last_stroke_ = Stroke::none;
};

// The column after a character that starts in `column`. A tab goes to the next multiple of four.
std::size_t column_after(char32_t character, std::size_t column);
// Any character beyond ASCII counts as a letter.
bool is_word_byte(char byte);

}  // namespace warpglass
