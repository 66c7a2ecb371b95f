#include <array>

#include "app/gui/kit/code_view.hpp"
#include "app/gui/panels/panels.hpp"

namespace warpglass::gui {
namespace {

// In the order of Tab.
constexpr std::array<std::string_view, 4> tab_names{"Source", "Ladder", "Compare", "Transfers"};

void drag_edge(ViewState& view, Rect area) {
  const Touch edge = touch("Dock edge", area.cut_top(px(6)));
  if (edge.hovered || edge.held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  if (!edge.held) return;
  view.dock_share =
      std::clamp((area.max.y - ImGui::GetIO().MousePos.y) / ImGui::GetIO().DisplaySize.y, 0.15f, 0.7f);
  view.dock_open = true;
}

}  // namespace

void dock_panel(Frame& frame, Rect area) {
  ViewState& view = frame.view;
  if (!view.dock_maximised) drag_edge(view, area);
  const Variant& variant = *frame.lab.plan->variant;
  Rect row = area.cut_top(px(42)).inset(px(12), px(6));
  const std::size_t current = view.dock_open ? static_cast<std::size_t>(view.tab) : tab_names.size();
  if (const auto tab = segmented(row, tab_names, current)) {
    if (*tab == current) {
      view.dock_open = false;
    } else {
      view.show(static_cast<Tab>(*tab));
    }
  }
  if (view.dock_open && button_at_right(row, view.dock_maximised ? "Shrink" : "Enlarge", Look::quiet))
    view.dock_maximised = !view.dock_maximised;
  row.cut_left(px(4));
  draw_text(row, variant.spec.lesson,
            text_size(variant.spec.lesson, Font::body).x <= row.width() ? Style{} : Style{Font::small});
  tooltip(row, fmt::format("{}\n{}", variant.spec.lesson, variant.path));

  const Extras wanted{.libraries = view.dock_open && view.tab == Tab::ladder,
                      .transfers = view.dock_open && view.tab == Tab::transfers};
  if (wanted != frame.lab.extras) frame.send(command::SetExtras{wanted});
  if (!view.dock_open) return;
  switch (view.tab) {
    case Tab::source: code_view(area, "source", variant.source()); break;
    case Tab::ladder: ladder_panel(frame, area.inset(px(12), px(2))); break;
    case Tab::compare: compare_panel(frame, area); break;
    case Tab::transfers: transfers_panel(frame, area.inset(px(12), px(2))); break;
  }
}

}  // namespace warpglass::gui
