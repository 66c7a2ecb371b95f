// Drawing into the current ImGui window. Text is never a format string or a label here, so "%" and
// "##" in a user's words are just characters.
#pragma once

#include <string>
#include <string_view>

#include "app/gui/kit/fonts.hpp"
#include "app/gui/kit/rect.hpp"
#include "app/gui/kit/theme.hpp"

namespace warpglass::gui {

struct Style {
  Font font = Font::body;
  ImU32 colour = palette().text;
};

inline Style muted(Font font = Font::small) { return {font, palette().muted}; }
inline Style faint(Font font = Font::small) { return {font, palette().faint}; }

enum class Align : std::uint8_t { left, centre, right };

ImVec2 text_size(std::string_view text, Font which, float wrap_width = 0);
// One line, centred on `at` vertically. Returns its width.
float draw_text(ImVec2 at, std::string_view text, Style style = {}, Align align = Align::left);
// One line in an area, shortened with an ellipsis if it is too long. Returns its width.
float draw_text(Rect area, std::string_view text, Style style = {}, Align align = Align::left);
// Wrapped, and cut off the top of the area.
void draw_paragraph(Rect& area, std::string_view text, Style style);
// A small capital heading, cut off the top of the area. Returns what is left of its row.
Rect draw_heading(Rect& area, std::string_view title);

void fill(Rect area, ImU32 colour, float rounding = 0);
void outline(Rect area, ImU32 colour, float rounding = 0, float thickness = 1);
void draw_line(ImVec2 from, ImVec2 to, ImU32 colour, float thickness = 1);
// An estimate's bar, which must not pass for a measurement's.
void fill_hatched(Rect area, ImU32 colour);
void draw_arrow(ImVec2 from, ImVec2 to, ImU32 colour, float thickness);
void draw_dot(ImVec2 centre, float radius, ImU32 colour);
// A label that stays legible over any picture. `pivot` is the share of its size that lies before `at`.
Rect draw_chip(ImVec2 at, ImVec2 pivot, std::string_view text, ImU32 colour = IM_COL32_WHITE,
               Font which = Font::small);

// "16 x 16" with a real multiplication sign.
std::string with_times_sign(std::string text);

class ClipTo {
 public:
  explicit ClipTo(Rect area) { ImGui::PushClipRect(area.min, area.max, true); }
  ClipTo(const ClipTo&) = delete;
  ClipTo& operator=(const ClipTo&) = delete;
  ~ClipTo() { ImGui::PopClipRect(); }
};

}  // namespace warpglass::gui
