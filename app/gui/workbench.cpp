#include "app/gui/workbench.hpp"

#include <cmath>

#include "app/gui/panels/panels.hpp"

namespace warpglass::gui {
namespace {

void rule_below(Rect area) { fill({{area.min.x, area.max.y - 1}, area.max}, palette().border); }
void rule_beside(float x, Rect area) { fill({{x, area.min.y}, {x + 1, area.max.y}}, palette().border); }

void left_column(Frame& frame, Rect area) {
  rule_beside(area.max.x - 1, area);
  area = area.inset(px(16), px(10));
  operation_panel(frame, area);
  launch_panel(frame, area);
  variants_panel(frame, area);
}

void right_column(Frame& frame, Rect area) {
  rule_beside(area.min.x, area);
  const ClipTo clip(area);
  area = area.inset(px(16), px(12));
  verdict_panel(frame, area);
  timing_panel(frame, area);
  speed_panel(frame, area);
  rolling_panel(frame, area);
}

void middle_column(Frame& frame, Rect area) {
  const float dock_height =
      frame.view.dock_open ? std::round(frame.view.dock_share() * ImGui::GetIO().DisplaySize.y) : px(42);
  dock_panel(frame, area.cut_bottom(dock_height));
  stage_toolbar(frame, area.cut_top(px(46)));
  frame.stage = area;
  const Operation& operation = *frame.lab.plan->operation;
  if (operation.own_input != nullptr) {
    numbers_panel(frame, area);
  } else if (operation.shows_plane && !frame.view.shows(Tab::replay) && !frame.view.shows(Tab::inspect)) {
    plane_stage(frame, area);
  } else if (!replay_stage(frame, area)) {
    (operation.yields_picture() || frame.view.shows(Tab::inspect) ? stage_panel : numbers_panel)(frame, area);
  }
  notices(frame, area);
}

}  // namespace

float scale_for(Size window) {
  const float fit =
      std::min(static_cast<float>(window.width) / 1600, static_cast<float>(window.height) / 900);
  // Below the design size, type shrinks more slowly than the window. Steps spare rebuilding the fonts.
  const float scale = fit >= 1 ? fit : std::min(0.5f + fit / 2, fit * 1.125f);
  return std::max(std::floor(scale * 20 + 0.01f) / 20, 0.45f);
}

void Workbench::draw(Frame& frame) {
  Rect area{{0, 0}, ImGui::GetIO().DisplaySize};
  ImGui::SetNextWindowPos(area.min);
  ImGui::SetNextWindowSize(area.size());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("Warpglass", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  handle_shortcuts(frame);
  if (std::exchange(frame.view.labs_seen, frame.lab.labs_opened) != frame.lab.labs_opened)
    frame.view.show(frame.lab.studies.trace.answer ? Tab::replay : Tab::history);

  if (const Workshop& workshop = frame.lab.workshop;
      std::exchange(frame.view.drafts_seen, workshop.drafts_opened) != workshop.drafts_opened)
    frame.view.show(Tab::editor);
  const Rect top = area.cut_top(px(44));
  menu_bar(frame, top);
  rule_below(top);
  status_bar(frame, area.cut_bottom(px(28)));
  rule_below(area);
  left_column(frame, area.cut_left(px(300)));
  if (frame.view.dock_open && frame.view.dock_maximised) {
    dock_panel(frame, area);
    notices(frame, area);
  } else {
    right_column(frame, area.cut_right(px(330)));
    middle_column(frame, area);
  }

  if (frame.view.dialog == Dialog::shortcuts) {
    shortcuts_dialog(frame);
  } else if (frame.view.dialog != Dialog::none) {
    file_dialog_.draw(frame);
  }
  ImGui::End();
}

}  // namespace warpglass::gui
