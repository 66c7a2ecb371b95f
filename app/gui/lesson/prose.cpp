#include "app/gui/kit/landmarks.hpp"
#include "app/gui/lesson/lesson_view.hpp"
#include "core/base/text.hpp"
#include "core/documents/glossary.hpp"

namespace warpglass::gui {
namespace {

struct Piece {
  std::string text;
  Style style;
  std::string_view meaning{};
};

// The pieces between two spaces.
using Word = std::vector<Piece>;

std::vector<Word> words_in(const Paragraph& paragraph, const LessonState& lesson_state, ProseFonts fonts,
                           float width) {
  std::vector<Word> words(1);
  for (const Phrase& phrase : paragraph) {
    if (phrase.is_list_mark) continue;
    if (const auto& quantity = phrase.quantity) {
      words.back().push_back({lesson_state.measured ? text_of(*quantity, *lesson_state.measured) : "…",
                              {fonts.numbers, colour_of(*quantity, lesson_state)}});
      continue;
    }
    const Style style = phrase.is_code ? Style{fonts.code, palette().function}
                                       : Style{phrase.is_bold ? fonts.numbers : fonts.words};
    if (phrase.is_code && text_size(phrase.text, style.font).x < 0.7f * width) {
      words.back().push_back({phrase.text, style});
      continue;
    }
    for (std::string_view rest = phrase.text; !rest.empty();) {
      const std::string_view word = rest.substr(0, rest.find(' '));
      if (!word.empty())
        words.back().push_back({std::string(word), style, phrase.is_code ? "" : meaning_of(word)});
      if (word.size() < rest.size()) words.emplace_back();
      rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    }
  }
  return words;
}

}  // namespace

bool is_estimate(const Quantity& quantity, const LessonState& lesson_state) {
  const auto is_gpus = [](const Figure& figure) { return figure.kind->source == FigureKind::Source::gpu; };
  return lesson_state.measured && lesson_state.measured->estimated &&
         (is_gpus(quantity.figure) || (quantity.over && is_gpus(*quantity.over)));
}

ImU32 colour_of(const Quantity& quantity, const LessonState& lesson_state) {
  if (!quantity.figure.timed()) return palette().text;
  if (lesson_state.measured && lesson_state.measured->recorded) return palette().warning;
  if (is_estimate(quantity, lesson_state)) return palette().estimate;
  return quantity.figure.kind->source == FigureKind::Source::cpu && !quantity.over ? palette().cpu
                                                                                   : palette().gpu;
}

void flow_prose(Rect& area, const Paragraph& paragraph, const LessonState& lesson_state, ProseFonts fonts,
                bool draw) {
  const float line_height = std::round(font_size(fonts.words) * 1.16f);
  const float space = text_size(" ", fonts.words).x;
  const bool is_item = !paragraph.empty() && paragraph[0].is_list_mark;
  const float indent = is_item ? std::round(font_size(fonts.words) * 1.1f) : 0;
  Rect line = area.cut_top(line_height);
  const Rect mark = line.cut_left(indent);
  if (is_item && draw) draw_text(mark.left_middle(), paragraph[0].text, {fonts.numbers, palette().gpu});
  for (const Word& word : words_in(paragraph, lesson_state, fonts, area.width() - indent)) {
    float width = 0;
    for (const Piece& piece : word) width += text_size(piece.text, piece.style.font).x;
    if (width > line.width() && line.min.x > area.min.x + indent) {
      line = area.cut_top(line_height);
      line.cut_left(indent);
    }
    for (const Piece& piece : word) {
      const Rect place = line.cut_left(std::min(text_size(piece.text, piece.style.font).x, line.width()));
      if (!draw) continue;
      draw_text(place, piece.text, piece.style);
      tooltip(place, piece.meaning);
      if (!piece.meaning.empty() && place.contains(ImGui::GetIO().MousePos))
        draw_line({place.min.x, place.max.y - 1}, {place.max.x, place.max.y - 1}, palette().muted);
    }
    if (!word.empty()) line.cut_left(space);
  }
}

}  // namespace warpglass::gui
