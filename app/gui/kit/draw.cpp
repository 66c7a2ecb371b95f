#include "app/gui/kit/draw.hpp"

#include <cmath>

#include "app/gui/kit/landmarks.hpp"
#include "app/gui/kit/system_fonts.hpp"

namespace warpglass::gui {
namespace {

ImDrawList& canvas() { return *ImGui::GetWindowDrawList(); }

void put_text(ImVec2 corner, std::string_view text, Style style) {
  if (text.empty()) return;
  std::string reordered;
  if (needs_reordering(text)) text = reordered = in_visual_order(text);
  request_glyphs(text);
  canvas().AddText(font(style.font), font_size(style.font), {std::round(corner.x), std::round(corner.y)},
                   style.colour, text.begin(), text.end());
}

std::string shortened(std::string_view text, Font which, float width) {
  const char* rest = text.begin();
  font(which)->CalcTextSizeA(font_size(which), width - text_size("…", which).x, 0, text.begin(), text.end(),
                             &rest);
  return std::string(text.begin(), rest) + "…";
}

// At spaces only. ImGui would also break after a full stop, in the middle of a number or a file name.
std::string wrapped(std::string_view text, Font which, float width) {
  std::string lines;
  while (!text.empty()) {
    const std::string_view paragraph = text.substr(0, text.find('\n'));
    const char* rest = paragraph.begin();
    font(which)->CalcTextSizeA(font_size(which), width, 0, paragraph.begin(), paragraph.end(), &rest);
    auto length = static_cast<std::size_t>(rest - paragraph.begin());
    if (const std::size_t space = paragraph.rfind(' ', length);
        length < paragraph.size() && space != std::string_view::npos)
      length = space;
    if (length == 0) length = paragraph.size();  // too narrow for anything
    lines += text.substr(0, length);
    text.remove_prefix(length);
    if (text.starts_with(' ') || text.starts_with('\n')) text.remove_prefix(1);
    if (!text.empty()) lines += '\n';
  }
  return lines;
}

float share_before(Align align) { return static_cast<float>(align) / 2; }

}  // namespace

ImVec2 text_size(std::string_view text, Font which, float wrap_width) {
  if (text.empty()) return {0, 0};
  std::string reordered;
  if (needs_reordering(text)) text = reordered = in_visual_order(text);
  std::string lines;
  if (wrap_width > 0) text = lines = wrapped(text, which, wrap_width);
  return font(which)->CalcTextSizeA(font_size(which), FLT_MAX, 0, text.begin(), text.end());
}

float draw_text(ImVec2 at, std::string_view text, Style style, Align align) {
  const ImVec2 size = text_size(text, style.font);
  const ImVec2 corner = at - ImVec2(size.x * share_before(align), size.y / 2);
  mark_words(text, {corner, corner + size});
  put_text(corner, text, style);
  return size.x;
}

float draw_text(Rect area, std::string_view text, Style style, Align align) {
  const ImVec2 at = area.left_middle() + ImVec2(area.width() * share_before(align), 0);
  if (text_size(text, style.font).x <= area.width() + 1) return draw_text(at, text, style, align);
  return draw_text(at, shortened(text, style.font, area.width()), style, align);
}

void draw_paragraph(Rect& area, std::string_view text, Style style) {
  const std::string lines = wrapped(text, style.font, area.width());
  const ImVec2 size = text_size(lines, style.font);
  mark_words(text, {area.min, area.min + size});
  put_text(area.min, lines, style);
  area.cut_top(size.y);
}

Rect draw_heading(Rect& area, std::string_view title) {
  Rect row = area.cut_top(px(28));
  row.cut_left(draw_text(row, title, faint(Font::heading)) + px(8));
  return row;
}

void fill(Rect area, ImU32 colour, float rounding) {
  canvas().AddRectFilled(area.min, area.max, colour, rounding);
}

void outline(Rect area, ImU32 colour, float rounding, float thickness) {
  canvas().AddRect(area.min, area.max, colour, rounding, 0, thickness);
}

void draw_line(ImVec2 from, ImVec2 to, ImU32 colour, float thickness) {
  canvas().AddLine(from, to, colour, thickness);
}

void fill_hatched(Rect area, ImU32 colour) {
  area.max.x = std::max(area.max.x, area.min.x + 2);
  fill(area, faded(colour, 0.18f), px(3));
  outline(area, colour, px(3));
  const ClipTo clip(area.inset(1, 1));
  for (int stripe = 0; px(7) * static_cast<float>(stripe) < area.width() + area.height(); ++stripe) {
    const float x = area.min.x + px(7) * static_cast<float>(stripe);
    draw_line({x, area.min.y}, {x - area.height(), area.max.y}, faded(colour, 0.6f), px(1.5f));
  }
}

void draw_arrow(ImVec2 from, ImVec2 to, ImU32 colour, float thickness) {
  draw_line(from, to, colour, thickness);
  const float length = std::hypot(to.x - from.x, to.y - from.y);
  if (length < px(8)) return;
  const ImVec2 back = (from - to) * ((px(3) + 2.5f * thickness) / length);
  const ImVec2 side{back.y * 0.42f, -back.x * 0.42f};
  ImGui::GetWindowDrawList()->AddTriangleFilled(to, to + back + side, to + back - side, colour);
}

void draw_dot(ImVec2 centre, float radius, ImU32 colour) { canvas().AddCircleFilled(centre, radius, colour); }

Rect draw_chip(ImVec2 at, ImVec2 pivot, std::string_view text, ImU32 colour, Font which) {
  const ImVec2 size = text_size(text, which) + ImVec2(px(20), px(10));
  const ImVec2 corner{std::round(at.x - size.x * pivot.x), std::round(at.y - size.y * pivot.y)};
  const Rect chip{corner, corner + size};
  fill(chip, IM_COL32(10, 12, 17, 205), px(7));
  draw_text(chip.centre(), text, {which, colour}, Align::centre);
  return chip;
}

std::string with_times_sign(std::string text) {
  for (std::size_t at = text.find(" x "); at != std::string::npos; at = text.find(" x ", at + 1)) {
    if (at > 0 && std::isdigit(static_cast<unsigned char>(text[at - 1])) != 0) text.replace(at + 1, 1, "×");
  }
  return text;
}

}  // namespace warpglass::gui
