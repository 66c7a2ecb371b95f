#include "app/gui/view_state.hpp"

#include <algorithm>

namespace warpglass::gui {

bool ViewState::shows(Tab which) const {
  if (workspace != WorkspaceId::code) return dock_open && tab == which;
  if (code_pane >= CodePane::step) return which == (code_pane == CodePane::step ? Tab::step : Tab::ptx);
  return which == Tab::editor || (which == Tab::findings && code_pane == CodePane::findings);
}

void ViewState::show(Tab wanted) {
  if (wanted == Tab::editor || wanted == Tab::findings) {
    workspace = WorkspaceId::code;
    if (wanted == Tab::findings || code_pane >= CodePane::step) code_pane = CodePane::findings;
    return;
  }
  if (workspace == WorkspaceId::code && wanted >= Tab::step) {
    code_pane = wanted == Tab::step ? CodePane::step : CodePane::ptx;
    return;
  }
  if (workspace != WorkspaceId::teach || !in_lesson) workspace = WorkspaceId::explore;
  open_tab(wanted);
}

void ViewState::open_tab(Tab wanted) {
  // Sources beside each other need the whole width.
  const auto is_wide = [](Tab which) {
    return which == Tab::compare || which == Tab::platforms || which >= Tab::step;
  };
  if (is_wide(wanted) != is_wide(tab)) dock_maximised = is_wide(wanted);
  tab = wanted;
  dock_open = true;
}

void ViewState::zoom_by(double factor) {
  const double now = camera.zoom.value_or(zoom_on_screen);
  camera.zoom = std::clamp(now * factor, std::min(now, 0.02), std::max(now, 256.0));
}

}  // namespace warpglass::gui
