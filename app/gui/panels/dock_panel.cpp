#include "app/gui/kit/code_view.hpp"
#include "app/gui/panels/panels.hpp"

namespace warpglass::gui {

void dock_panel(Frame& frame, Rect area) {
  ViewState& view = frame.view;
  const Touch edge = touch("Dock edge", Rect(area).cut_top(px(6)));
  if (edge.hovered || edge.held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  if (edge.held) {
    view.dock_share =
        std::clamp((area.max.y - ImGui::GetIO().MousePos.y) / ImGui::GetIO().DisplaySize.y, 0.15f, 0.7f);
    view.dock_open = true;
  }

  const Variant& variant = *frame.lab.plan->variant;
  Rect row = area.cut_top(px(42)).inset(px(12), px(6));
  if (button_at_left(row, "Source", view.dock_open ? Look::selected : Look::quiet))
    view.dock_open = !view.dock_open;
  row.cut_left(px(4));
  row.cut_left(draw_text(row, variant.spec.lesson) + px(16));
  if (row.width() > text_size(variant.path, Font::small).x)
    draw_text(row, variant.path, faint(), Align::right);
  if (view.dock_open) code_view(area, "source", variant.source());
}

}  // namespace warpglass::gui
