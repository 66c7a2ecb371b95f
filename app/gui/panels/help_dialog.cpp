#include <GLFW/glfw3.h>

#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/shortcuts.hpp"
#include "core/documents/glossary.hpp"

namespace warpglass::gui {
namespace {

void draw_keys(Rect area) {
  constexpr std::size_t columns = 3;
  const std::span<const Shortcut> all = shortcuts();
  const std::size_t rows = (all.size() + columns - 1) / columns;
  const float width = std::floor(area.width() / columns);
  const float height = std::floor(area.height() / static_cast<float>(rows));
  Rect column{};
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i % rows == 0) column = area.cut_left(width);
    Rect row = column.cut_top(height);
    const Rect cap = row.cut_left(px(116)).inset(px(2), px(3));
    fill(cap, palette().card, px(6));
    draw_text(cap, all[i].keys, {Font::small_code, palette().gpu}, Align::centre);
    draw_text(row.inset(px(10), 0), all[i].what);
  }
}

void draw_terms(Rect area) {
  const std::span<const Term> all = glossary();
  const std::size_t rows = (all.size() + 1) / 2;
  const float height = px(38);
  const ScrollArea scroll("terms", area, {0, height * static_cast<float>(rows)});
  Rect page = scroll.content;
  std::array columns{page.cut_left(page.width() / 2), page};
  for (std::size_t i = 0; i < all.size(); ++i) {
    Rect row = columns[i / rows].cut_top(height);
    draw_text(row.cut_left(px(128)).cut_top(font_size(Font::small)), all[i].word,
              {Font::strong, palette().gpu});
    row.cut_right(px(12));
    draw_paragraph(row, all[i].meaning, {Font::small});
  }
}

}  // namespace

void help_dialog(Frame& frame) {
  auto area = begin_dialog("Keys and terms", {px(1140), px(680)});
  if (!area) return;
  Rect footer = area->cut_bottom(px(34));
  area->cut_bottom(px(10));
  Dialog& dialog = frame.view.dialog;
  (dialog == Dialog::terms ? draw_terms : draw_keys)(*area);
  constexpr std::array<std::string_view, 2> pages{"Keys and mouse", "Terms"};
  if (const auto page = segmented(footer, pages, dialog == Dialog::terms ? 1 : 0))
    dialog = *page == 1 ? Dialog::terms : Dialog::shortcuts;
  if (button_at_right(footer, "Close", Look::primary) || frame.pressed(GLFW_KEY_ESCAPE) ||
      frame.pressed(GLFW_KEY_F1)) {
    dialog = Dialog::none;
    ImGui::CloseCurrentPopup();
  }
  draw_text(footer, "Warpglass " WARPGLASS_VERSION ", MIT licence", faint(), Align::centre);
  ImGui::EndPopup();
}

}  // namespace warpglass::gui
