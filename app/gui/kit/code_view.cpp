#include "app/gui/kit/code_view.hpp"

#include <map>

#include "app/gui/kit/widgets.hpp"
#include "core/base/syntax.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

std::string_view text_of(const SourceLine& line) {
  return line.empty() ? "" : std::string_view(line.front().text.begin(), line.back().text.end());
}

bool lights_up(const SourceLine& line, const CodeLook& look) {
  const std::string_view text = trimmed(text_of(line));
  const auto is_in_it = [&](const std::string& mark) { return text.find(mark) != std::string_view::npos; };
  return std::ranges::any_of(look.marks, is_in_it) ||
         (!look.other.empty() && look.other.find(text) == std::string_view::npos);
}

// The first function's, or in a lesson the one that lies `above` rows over the first marked line.
std::ptrdiff_t first_row_to_show(const Highlighted& listing, const std::vector<SourceRow>& rows,
                                 const CodeLook& look, std::ptrdiff_t above) {
  const auto in_code = std::ranges::find(rows, listing.first_function.value_or(0), &SourceRow::line);
  const auto lit =
      std::find_if(look.marks.empty() ? in_code : rows.begin(), rows.end(),
                   [&](const SourceRow& row) { return lights_up(listing.lines[row.line], look); });
  if (!look.large || lit == rows.end()) return in_code - rows.begin();
  return std::max(lit < in_code ? 0 : in_code - rows.begin(), lit - rows.begin() - above);
}

}  // namespace

const Highlighted& listing_of(std::string_view source) {
  static std::map<std::string, Highlighted, std::less<>> listings;
  if (const auto known = listings.find(source); known != listings.end()) return known->second;
  if (listings.size() > 64) listings.clear();
  auto& [text, listing] = *listings.try_emplace(std::string(source)).first;
  listing.lines = highlight(text);
  for (std::size_t i = 0; i < listing.lines.size(); ++i) {
    const SourceLine& line = listing.lines[i];
    if (line.empty()) continue;
    listing.columns = std::max(listing.columns,
                               static_cast<std::size_t>(line.back().text.end() - line.front().text.begin()));
    const std::string_view first = line.front().text;
    if (!listing.first_function && (first == "__global__" || first == "__device__" || first == "void" ||
                                    first == "template" || first == "struct")) {
      listing.first_function = i;
    }
  }
  return listing;
}

std::vector<SourceRow> wrapped_rows(const Highlighted& listing, std::size_t columns) {
  std::vector<SourceRow> rows;
  for (std::size_t i = 0; i < listing.lines.size(); ++i) {
    std::string_view rest = text_of(listing.lines[i]);
    const std::size_t margin = std::min(rest.find_first_not_of(' '), columns / 3);
    for (std::size_t indent = 0; indent == 0 || !rest.empty(); indent = margin + 4) {
      std::size_t length = rest.size();
      if (indent + length > columns) length = rest.rfind(' ', columns - indent);
      if (length <= (indent == 0 ? margin : 0) || length > rest.size())
        length = std::min(rest.find(' ', columns - indent), rest.size());
      rows.push_back({i, rest.substr(0, length), indent});
      rest = trimmed(rest.substr(length));
    }
  }
  return rows;
}

void draw_source_row(ImVec2 at, const SourceRow& row, const SourceLine& line, Font face, float right_edge) {
  auto token = std::ranges::partition_point(
      line, [&](const Token& each) { return each.text.end() <= row.text.begin(); });
  for (; token != line.end() && token->text.begin() < row.text.end() && at.x < right_edge; ++token) {
    const std::string_view part(std::max(token->text.begin(), row.text.begin()),
                                std::min(token->text.end(), row.text.end()));
    at.x += draw_text(at, part, {face, colour_of(token->kind)});
  }
}

void draw_source_line(Rect area, const SourceLine& line, Font face) {
  draw_source_row(area.left_middle(), {0, text_of(line), 0}, line, face, area.max.x);
}

void mark_start_of_file(Rect& row, const SourceMap& files, int line) {
  const SourceMap::Place place = files.place_of(line);
  if (place.file.empty() || place.line != 1) return;
  fill(Rect(row).cut_top(1), palette().muted);
  row.cut_left(draw_text(row, printable(place.file), {Font::heading, palette().warning}) + px(10));
}

void draw_rows(Rect area, const RowList& list, const std::function<void(std::size_t, Rect)>& draw) {
  const float height = list.row_size.y;
  const bool is_wide = list.row_size.x > area.width() - px(14);
  const ScrollArea scroll(list.name, area,
                          {is_wide ? list.row_size.x : 0, height * static_cast<float>(list.count)});
  if (const float top = height * static_cast<float>(list.shown.value_or(0));
      list.shown &&
      ScrollArea::needs_placing({top + height * static_cast<float>(list.count), area.height()})) {
    const float below = std::min(height * static_cast<float>(list.rows_after + 2), area.height() - height);
    if (top < ImGui::GetScrollY() + height || top + below > ImGui::GetScrollY() + area.height())
      ImGui::SetScrollY(
          height *
          std::floor(std::max(top - std::min(area.height() / 3, area.height() - below), 0.0f) / height));
  }
  for (auto i = static_cast<std::size_t>(std::max(area.min.y - scroll.content.min.y, 0.0f) / height);
       i < list.count; ++i) {
    const float top = scroll.content.min.y + height * static_cast<float>(i);
    if (top > area.max.y) break;
    const ScopedId id(static_cast<int>(i));
    draw(i, {{scroll.content.min.x, top}, {scroll.content.max.x, top + height}});
  }
}

ImU32 colour_of(TokenKind kind) {
  const Palette& p = palette();
  switch (kind) {
    case TokenKind::keyword: return p.keyword;
    case TokenKind::builtin: return p.builtin;
    case TokenKind::number: return p.number;
    case TokenKind::comment: return p.comment;
    case TokenKind::function: return p.function;
    case TokenKind::plain: break;
  }
  return p.text;
}

void code_view(Rect area, const char* name, std::string_view source, const CodeLook& look) {
  const std::size_t gutter_columns = look.large ? 2 : 5;
  const Highlighted& listing = listing_of(source);
  const auto columns_in = [&](Font which) {
    return static_cast<std::size_t>(std::max(30.0f, (area.width() - px(14)) / text_size("0", which).x)) -
           gutter_columns;
  };
  Font face = Font::small_code;
  // On a projector, a few wrapped lines are easier to read than small type.
  if (listing.columns <= columns_in(Font::code) + (look.large ? 14 : 0)) face = Font::code;
  for (const Font larger : {Font::lesson_code, Font::hall_code}) {
    const bool all_in_view =
        (font_size(larger) + px(2)) * static_cast<float>(listing.lines.size()) <= area.height();
    if (look.large && listing.columns <= columns_in(larger) && all_in_view) face = larger;
  }
  const float line_height = font_size(face) + px(2);
  const float column = text_size("0", face).x;
  const std::vector<SourceRow> rows = wrapped_rows(listing, columns_in(face));
  std::size_t widest = 0;
  for (const SourceRow& row : rows) widest = std::max(widest, row.indent + row.text.size());

  const ScopedId id(&listing);
  const ScrollArea scroll(
      name, area,
      {widest > columns_in(face) ? column * static_cast<float>(widest + gutter_columns) : 0,
       line_height * static_cast<float>(rows.size())});
  // A lesson's marked lines are brought into view again after a change of size.
  const float height_to_follow = look.large ? std::floor(area.height()) : 0;
  if ((area.height() < px(400) || look.large) && ScrollArea::needs_placing({0, height_to_follow})) {
    const auto above = static_cast<std::ptrdiff_t>(area.height() / line_height / 3);
    ImGui::SetScrollY(line_height * static_cast<float>(first_row_to_show(listing, rows, look, above)));
  }

  Rect below = scroll.content;
  for (const SourceRow& row : rows) {
    const Rect place = below.cut_top(line_height);
    if (place.max.y < area.min.y || place.min.y > area.max.y) continue;
    const SourceLine& line = listing.lines[row.line];
    if (lights_up(line, look)) fill(place, faded(palette().gpu, look.large ? 0.2f : 0.1f));
    const ImVec2 at = place.left_middle() + ImVec2(column * static_cast<float>(gutter_columns), 0);
    if (row.indent == 0 && !look.large)
      draw_text(at - ImVec2(column * 1.5f, 0), std::to_string(row.line + 1), faint(face), Align::right);
    draw_source_row(at + ImVec2(column * static_cast<float>(row.indent), 0), row, line, face, area.max.x);
  }
}

}  // namespace warpglass::gui
