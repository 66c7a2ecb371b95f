#include "app/gui/editor/text_view.hpp"

#include <utility>

#include "app/gui/kit/code_view.hpp"
#include "app/gui/kit/landmarks.hpp"
#include "app/gui/kit/widgets.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "core/lab/editing/search.hpp"

namespace warpglass::gui {
namespace {

constexpr Font text_font = Font::code;

void draw_wave(Rect box, ImU32 colour) {
  std::vector<ImVec2> points;
  for (int i = 0; box.min.x + static_cast<float>(i - 1) * px(3) < box.max.x; ++i)
    points.emplace_back(box.min.x + static_cast<float>(i) * px(3), box.max.y - px(i % 2 == 0 ? 0.5f : 3));
  ImGui::GetWindowDrawList()->AddPolyline(points.data(), static_cast<int>(points.size()), colour, 0,
                                          px(1.5f));
}

}  // namespace

void TextView::refresh(const TextBuffer& buffer) {
  if (std::exchange(revision_, buffer.revision()) == buffer.revision()) return;
  inside_comment_ = lines_inside_comments(buffer.text());
  language_ = language_of(buffer.text());
  coloured_.clear();
  code_.clear();
  columns_ = 0;
  for (std::size_t line = 0; line < buffer.lines(); ++line) {
    const std::string_view text = buffer.line(line);
    const bool has_tabs = 4 * text.size() > columns_ && text.find('\t') != nowhere;
    columns_ = std::max(columns_, has_tabs ? buffer.column_of(buffer.line_end(line)) : text.size());
  }
}

ImVec2 TextView::corner_of(std::size_t line, std::size_t column) const {
  return origin_ + ImVec2(cell_.x * static_cast<float>(column), cell_.y * static_cast<float>(line));
}

// The part of the range that lies in the line. A line end counts as one column.
Rect TextView::box_of(const TextBuffer& buffer, std::size_t line, TextRange range) const {
  const auto column = [&](std::size_t place) {
    return buffer.column_of(std::clamp(place, buffer.line_start(line), buffer.line_end(line))) +
           (place > buffer.line_end(line) ? 1 : 0);
  };
  return {corner_of(line, column(range.begin())), corner_of(line + 1, column(range.end()))};
}

std::size_t TextView::place_under(const TextBuffer& buffer, ImVec2 point) const {
  const float line = std::floor((point.y - origin_.y) / cell_.y);
  if (line >= static_cast<float>(buffer.lines())) return buffer.text().size();
  return buffer.place_at(static_cast<std::size_t>(std::max(line, 0.0f)), (point.x - origin_.x) / cell_.x);
}

void TextView::scroll_to_caret(const TextBuffer& buffer) {
  if (!reveal_) return;
  const std::size_t caret = buffer.selection().caret;
  const ImVec2 at = corner_of(buffer.line_of(caret), buffer.column_of(caret)) + ImVec2(0, cell_.y / 2);
  const Rect room = text_area_.inset(3 * cell_.x, 1.5f * cell_.y);
  const auto beyond = [](float place, float low, float high) {
    return place - std::clamp(place, low, std::max(low, high));
  };
  const float down = beyond(at.y, room.min.y, room.max.y);
  ImGui::SetScrollX(std::max(0.0f, ImGui::GetScrollX() + beyond(at.x, room.min.x, room.max.x)));
  ImGui::SetScrollY(
      std::max(0.0f, ImGui::GetScrollY() + (down != 0 && *reveal_ ? at.y - room.centre().y : down)));
  reveal_.reset();
}

void TextView::draw_backgrounds(const TextBuffer& buffer, std::size_t line, const Marks& marks) const {
  const TextRange selection = buffer.selection();
  const std::size_t start = buffer.line_start(line);
  const std::size_t end = buffer.line_end(line);
  const Rect band{{text_area_.min.x, corner_of(line, 0).y}, {text_area_.max.x, corner_of(line + 1, 0).y}};
  if (selection.empty() && buffer.line_of(selection.caret) == line) fill(band, faded(palette().text, 0.05f));
  for (const Underline& underline : marks.underlines) {
    if (buffer.line_of(underline.range.begin()) != line) continue;
    const Rect box = box_of(buffer, line, underline.range).within(band);
    fill(band, faded(underline.colour, 0.09f));
    draw_wave(box, underline.colour);
    mark_control("Underline", box);
    tooltip(box, underline.message);
  }
  if (!marks.matches.empty()) {
    const std::size_t last = place_under(buffer, {band.max.x, band.centre().y});
    auto match = std::ranges::lower_bound(marks.matches, place_under(buffer, band.left_middle()), {},
                                          &TextRange::caret);
    for (; match != marks.matches.end() && match->begin() <= last; ++match)
      fill(box_of(buffer, line, *match), faded(palette().warning, 0.25f), px(3));
  }
  if (!selection.empty() && selection.begin() <= end && selection.end() > start)
    fill(box_of(buffer, line, selection).within(band), faded(palette().gpu, 0.35f));
}

void TextView::draw_tokens(const TextBuffer& buffer, std::size_t line) {
  auto [known, is_new] = coloured_.try_emplace(line);
  if (is_new) known->second = highlight_line(buffer.line(line), inside_comment_[line], language_);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const auto first = static_cast<std::size_t>(std::max(0.0f, (text_area_.min.x - origin_.x) / cell_.x - 2));
  std::size_t column = 0;
  for (const Token& token : known->second) {
    for (std::string_view rest = token.text; !rest.empty();) {
      const std::string_view from = rest;
      const char32_t character = take_code_point(rest);
      const std::size_t left = std::exchange(column, column_after(character, column));
      if (left < first || character == ' ' || character == '\t') continue;
      const ImVec2 at = corner_of(line, left) + ImVec2(0, px(1));
      if (at.x > text_area_.max.x) return;
      // Each has its own cell, so that the caret's arithmetic holds for any font.
      if (character > 0x7F) request_glyphs({from.begin(), rest.begin()});
      canvas.AddText(font(text_font), font_size(text_font), {std::round(at.x), std::round(at.y)},
                     colour_of(token.kind), from.begin(), rest.begin());
    }
  }
}

void TextView::draw_brackets(const TextBuffer& buffer) {
  const std::size_t caret = buffer.selection().caret;
  if (buffer.text({buffer.before(caret), buffer.after(caret)}).find_first_of("()[]{}") == nowhere) return;
  if (code_.empty()) code_ = code_only(buffer.text());
  const auto pair = editing::matching_brackets(code_, caret);
  if (!pair) return;
  for (const std::size_t place : {pair->first, pair->second}) {
    const Rect box = box_of(buffer, buffer.line_of(place), {place, place + 1});
    fill(box, faded(palette().gpu, 0.2f), px(2));
    outline(box, palette().gpu, px(2));
    mark_control("Bracket", box);
  }
}

void TextView::draw_number(const TextBuffer& buffer, std::size_t line, const Marks& marks,
                           Rect gutter) const {
  const Rect row{{gutter.min.x, corner_of(line, 0).y}, {gutter.max.x - cell_.x, corner_of(line + 1, 0).y}};
  Style style = buffer.line_of(buffer.selection().caret) == line ? muted(text_font) : faint(text_font);
  const auto underline = std::ranges::find(
      marks.underlines, line, [&](const Underline& each) { return buffer.line_of(each.range.begin()); });
  if (underline != marks.underlines.end()) {
    draw_dot(row.left_middle() + ImVec2(px(8), 0), px(3.5f), style.colour = underline->colour);
    tooltip(row, underline->message);
  }
  draw_text(row, std::to_string(line + 1), style, Align::right);
}

void TextView::draw(Rect area, const TextBuffer& buffer, const Marks& marks,
                    const std::function<void(Rect)>& interact) {
  refresh(buffer);
  cell_ = {font(text_font)->CalcTextSizeA(font_size(text_font), FLT_MAX, 0, "0").x,
           std::round(font_size(text_font) + px(3))};
  const auto digits = static_cast<float>(std::max<std::size_t>(std::to_string(buffer.lines()).size(), 2));
  const float gutter_width = std::round(cell_.x * (digits + 2.5f));
  const float bar = ImGui::GetStyle().ScrollbarSize;
  const ImVec2 content{gutter_width + cell_.x * static_cast<float>(columns_ + 3),
                       cell_.y * static_cast<float>(buffer.lines() + 3)};
  fill(area, palette().stage);
  const ScrollArea scroll("text", area, content);
  Rect inside{area.min, area.max - ImVec2(content.y > area.height() ? bar : 0,
                                          content.x > area.width() - bar ? bar : 0)};
  origin_ = scroll.content.min + ImVec2(gutter_width + px(4), px(8));
  text_area_ = inside;
  const Rect gutter = text_area_.cut_left(gutter_width);
  interact(inside);
  refresh(buffer);
  scroll_to_caret(buffer);

  const std::size_t first = buffer.line_of(place_under(buffer, text_area_.min));
  const std::size_t last = buffer.line_of(place_under(buffer, text_area_.max));
  for (std::size_t line = first; line <= last; ++line) draw_number(buffer, line, marks, gutter);
  const ClipTo clip(text_area_);
  for (std::size_t line = first; line <= last; ++line) {
    draw_backgrounds(buffer, line, marks);
    draw_tokens(buffer, line);
  }
  if (!marks.caret) return;
  draw_brackets(buffer);
  const std::size_t caret = buffer.selection().caret;
  const ImVec2 top = corner_of(buffer.line_of(caret), buffer.column_of(caret));
  const Rect box{top - ImVec2(px(1), 0), top + ImVec2(px(1), cell_.y)};
  fill(box, palette().gpu);
  mark_control("Caret", box);
}

}  // namespace warpglass::gui
