#include "core/lab/editing/commands.hpp"

#include <functional>
#include <utility>

#include "core/base/language.hpp"
#include "core/base/source_text.hpp"
#include "core/lab/editing/search.hpp"

namespace warpglass::editing {
namespace {

using Stroke = TextBuffer::Stroke;

std::string_view margin_of(std::string_view line) { return line.substr(0, line.find_first_not_of(" \t")); }

// As the text's first indented line after a brace has it.
std::string_view indent_unit(const TextBuffer& buffer) {
  for (std::size_t line = 1; line < std::min<std::size_t>(buffer.lines(), 500); ++line) {
    const std::string_view above = buffer.line(line - 1);
    const std::string_view margin = margin_of(buffer.line(line));
    if (!above.ends_with('{') || !margin_of(above).empty() || margin.empty()) continue;
    if (margin[0] == '\t') return "\t";
    return margin.size() % 4 == 0 ? "    " : "  ";
  }
  return "  ";
}

// How much to take off the end of a margin, to come to the level before.
std::size_t one_level_of(std::string_view margin, std::string_view unit) {
  if (margin.empty() || margin.ends_with('\t')) return std::min<std::size_t>(margin.size(), 1);
  const std::size_t spaces = margin.size() - (margin.rfind('\t') + 1);
  return (spaces - 1) % (unit == "\t" ? 4 : unit.size()) + 1;
}

std::string_view line_before_selection(const TextBuffer& buffer) {
  const std::size_t place = buffer.selection().begin();
  return buffer.text({buffer.line_start(buffer.line_of(place)), place});
}

enum class CharacterClass : std::uint8_t { blank, line_end, word, sign };

CharacterClass class_of(char byte) {
  if (byte == '\n') return CharacterClass::line_end;
  if (byte == ' ' || byte == '\t') return CharacterClass::blank;
  return is_word_byte(byte) ? CharacterClass::word : CharacterClass::sign;
}

std::size_t past_run(std::string_view text, std::size_t place, bool forwards, CharacterClass of) {
  while (place != (forwards ? text.size() : 0) && class_of(text[forwards ? place : place - 1]) == of)
    place = forwards ? place + 1 : place - 1;
  return place;
}

std::size_t past_word(std::string_view text, std::size_t from, bool forwards) {
  const std::size_t place = past_run(text, from, forwards, CharacterClass::blank);
  if (place == (forwards ? text.size() : 0)) return place;
  const CharacterClass next = class_of(text[forwards ? place : place - 1]);
  if (next != CharacterClass::line_end) return past_run(text, place, forwards, next);
  if (place != from) return place;
  return forwards ? place + 1 : place - 1;
}

std::size_t goal_of(const TextBuffer& buffer, Motion motion) {
  const std::size_t caret = buffer.selection().caret;
  const std::size_t line = buffer.line_of(caret);
  const std::size_t indented = buffer.line_start(line) + margin_of(buffer.line(line)).size();
  switch (motion) {
    case Motion::left: return buffer.before(caret);
    case Motion::right: return buffer.after(caret);
    case Motion::word_left: return past_word(buffer.text(), caret, false);
    case Motion::word_right: return past_word(buffer.text(), caret, true);
    case Motion::line_start: return caret == indented ? buffer.line_start(line) : indented;
    case Motion::line_end: return buffer.line_end(line);
    case Motion::text_start: return 0;
    case Motion::text_end: break;
  }
  return buffer.text().size();
}

void put(TextBuffer& buffer, TextRange range, std::string_view text, Stroke stroke = Stroke::none) {
  buffer.replace(range, text, TextRange::at(range.begin() + text.size()), stroke);
}

// A selection that ends at the very start of a line does not include that line.
std::pair<std::size_t, std::size_t> selected_lines(const TextBuffer& buffer) {
  const TextRange selection = buffer.selection();
  return {buffer.line_of(selection.begin()), buffer.line_of(selection.end() - (selection.empty() ? 0 : 1))};
}

// The edit's places count from the start of its line.
void edit_selected_lines(TextBuffer& buffer, const std::function<Edit(std::string_view line)>& edit_of) {
  const auto [first, last] = selected_lines(buffer);
  const TextRange old = buffer.selection();
  TextRange selection = old;
  std::string text;
  for (std::size_t number = first; number <= last; ++number) {
    const std::string_view line = buffer.line(number);
    const Edit edit = edit_of(line);
    text.append(line.substr(0, edit.begin)).append(edit.text).append(line.substr(edit.end));
    if (number < last) text += '\n';
    const std::size_t begin = buffer.line_start(number) + edit.begin;
    for (const auto end : {&TextRange::anchor, &TextRange::caret}) {
      if (old.*end > begin || (old.*end == begin && old.empty()))
        selection.*end += edit.text.size() - std::min(edit.end - edit.begin, old.*end - begin);
    }
  }
  buffer.replace({buffer.line_start(first), buffer.line_end(last)}, text, selection);
}

}  // namespace

void move(TextBuffer& buffer, Motion motion, bool selecting) {
  const TextRange old = buffer.selection();
  std::size_t goal = goal_of(buffer, motion);
  if (!selecting && !old.empty() && motion <= Motion::right)
    goal = motion == Motion::left ? old.begin() : old.end();
  buffer.select({selecting ? old.anchor : goal, goal});
}

void move_by_lines(TextBuffer& buffer, std::ptrdiff_t lines, std::size_t column, bool selecting) {
  const TextRange old = buffer.selection();
  const std::ptrdiff_t line = static_cast<std::ptrdiff_t>(buffer.line_of(old.caret)) + lines;
  std::size_t goal = line < 0 ? 0 : buffer.text().size();
  if (line >= 0 && std::cmp_less(line, buffer.lines()))
    goal = buffer.place_at(static_cast<std::size_t>(line), static_cast<double>(column));
  buffer.select({selecting ? old.anchor : goal, goal});
}

TextRange word_at(const TextBuffer& buffer, std::size_t place) {
  const std::string& text = buffer.text();
  const bool after_word = place > 0 && is_word_byte(text[place - 1]);
  const CharacterClass of = after_word ? CharacterClass::word : class_of(text[place]);
  if (of == CharacterClass::line_end) return TextRange::at(place);
  return {past_run(text, place, false, of), past_run(text, place, true, of)};
}

TextRange whole_line_at(const TextBuffer& buffer, std::size_t place) {
  const std::size_t line = buffer.line_of(place);
  return {buffer.line_start(line), buffer.after(buffer.line_end(line))};
}

void type(TextBuffer& buffer, std::string_view character) {
  TextRange range = buffer.selection();
  if (const std::string_view start = line_before_selection(buffer);
      character == "}" && start == margin_of(start))
    range = {range.begin() - one_level_of(start, indent_unit(buffer)), range.end()};
  put(buffer, range, character, Stroke::typing);
}

void paste(TextBuffer& buffer, std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!text.substr(at).starts_with("\r\n")) plain += text[at] == '\r' ? '\n' : text[at];
  }
  put(buffer, buffer.selection(), plain);
}

void break_line(TextBuffer& buffer) {
  const TextRange range = buffer.selection();
  const std::string_view start = line_before_selection(buffer);
  const std::string next = "\n" + std::string(margin_of(start));
  const bool opens =
      start.ends_with('{') || (start.ends_with(':') && language_of(buffer.text()) == Language::python);
  const std::string text = next + std::string(opens ? indent_unit(buffer) : "");
  buffer.replace(range, opens && buffer.text()[range.end()] == '}' ? text + next : text,
                 TextRange::at(range.begin() + text.size()));
}

void erase(TextBuffer& buffer, Motion motion) {
  TextRange range = buffer.selection();
  const bool single = range.empty() && motion <= Motion::right;
  const std::string_view start = line_before_selection(buffer);
  if (single && motion == Motion::left && !start.empty() && start == margin_of(start)) {
    range.caret -= one_level_of(start, indent_unit(buffer));
  } else if (range.empty()) {
    range.caret = goal_of(buffer, motion);
  }
  put(buffer, range, "", single ? Stroke::erasing : Stroke::none);
}

void indent(TextBuffer& buffer) {
  const std::string_view unit = indent_unit(buffer);
  const TextRange range = buffer.selection();
  if (range.empty()) {
    put(buffer, range, unit.substr(buffer.column_of(range.caret) % unit.size()));
    return;
  }
  edit_selected_lines(buffer, [&](std::string_view line) {
    const std::size_t margin = margin_of(line).size();
    return Edit{margin, margin, std::string(line.empty() ? "" : unit)};
  });
}

void outdent(TextBuffer& buffer) {
  const std::string_view unit = indent_unit(buffer);
  edit_selected_lines(buffer, [&](std::string_view line) {
    const std::string_view margin = margin_of(line);
    return Edit{margin.size() - one_level_of(margin, unit), margin.size(), ""};
  });
}

void toggle_comment(TextBuffer& buffer) {
  const auto [first, last] = selected_lines(buffer);
  std::size_t least_margin = nowhere;
  const std::string mark(comment_mark(language_of(buffer.text())));
  bool all_comments = true;
  for (std::size_t number = first; number <= last; ++number) {
    const std::string_view line = buffer.line(number);
    const std::size_t margin = margin_of(line).size();
    if (margin == line.size()) continue;
    least_margin = std::min(least_margin, margin);
    all_comments = all_comments && line.substr(margin).starts_with(mark);
  }
  edit_selected_lines(buffer, [&](std::string_view line) {
    const std::size_t margin = margin_of(line).size();
    if (margin == line.size()) return Edit{0, 0, ""};
    if (!all_comments) return Edit{least_margin, least_margin, mark + " "};
    return Edit{margin, margin + mark.size() + (line.substr(margin).starts_with(mark + " ") ? 1 : 0), ""};
  });
}

void adopt(TextBuffer& buffer, std::string_view text) {
  const Difference difference(buffer.text(), text);
  buffer.replace({difference.begin, difference.old_end},
                 text.substr(difference.begin, difference.new_end - difference.begin),
                 difference.follow(buffer.selection()).value_or(TextRange::at(difference.begin)));
}

}  // namespace warpglass::editing
