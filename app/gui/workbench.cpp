#include "app/gui/workbench.hpp"

#include <cmath>

#include "app/gui/lesson/lesson_view.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/shortcuts.hpp"
#include "app/gui/video/video_panels.hpp"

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
  if (frame.lab.chain.is_chain() && area.height() >= px(90)) switches_panel(frame, area);
  if (area.height() >= px(150)) speed_panel(frame, area);
  if (area.height() >= px(90)) rolling_panel(frame, area);
}

void draw_dock(Frame& frame, Rect& area) {
  if (!frame.view.dock_open) return;
  const Rect dock =
      area.cut_bottom(std::round(frame.view.dock_share() * ImGui::GetIO().DisplaySize.y - px(36)));
  fill({dock.min, {dock.max.x, dock.min.y + 1}}, palette().border);
  dock_panel(frame, dock);
}

void explore_workspace(Frame& frame, Rect area) {
  // A lesson's step may have shown one of these.
  if (frame.view.tab == Tab::editor || frame.view.tab == Tab::findings) frame.view.open_tab(Tab::source);
  left_column(frame, area.cut_left(px(300)));
  // Under the panel, so that it stays put however high that is.
  tab_row(frame, area.cut_bottom(px(40)));
  rule_below(area);
  request_extras(frame);
  if (frame.view.dock_open && frame.view.dock_maximised) {
    dock_panel(frame, area);
    notices(frame, area);
    return;
  }
  // With larger type, the panel needs the right column's width too.
  const bool narrow = area.width() < px(1100);
  if (narrow) draw_dock(frame, area);
  right_column(frame, area.cut_right(px(330)));
  if (!narrow) draw_dock(frame, area);
  stage_toolbar(frame, area.cut_top(px(46)));
  stage(frame, area);
  notices(frame, area);
}

// Brings forward what has just been opened.
void follow_lab(Frame& frame) {
  ViewState& view = frame.view;
  follow_lesson(frame);
  if (std::exchange(view.labs_seen, frame.lab.labs_opened) != frame.lab.labs_opened) {
    view.workspace = WorkspaceId::explore;
    view.show(frame.lab.studies.trace.answer ? Tab::replay : Tab::history);
  }
  const int drafts = frame.lab.editor.drafts_opened;
  if (std::exchange(view.drafts_seen, drafts) != drafts &&
      (frame.lab.editor.draft || view.workspace != WorkspaceId::teach)) {
    view.show(Tab::editor);
    view.finding.reset();
    view.hints_shown = 0;
  }
}

void draw_workspace(Frame& frame, Rect area) {
  const bool has_lesson = frame.lab.lesson_state.lesson != nullptr;
  switch (frame.view.workspace) {
    case WorkspaceId::explore:
      (frame.view.presenting && !has_lesson ? presentation_view : explore_workspace)(frame, area);
      break;
    case WorkspaceId::code: code_workspace(frame, area); break;
    case WorkspaceId::teach: (has_lesson ? lesson_view : lesson_chooser)(frame, area); break;
  }
}

}  // namespace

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
  follow_lab(frame);
  const ViewState& view = frame.view;
  const bool beside_lesson = frame.lab.lesson_state.lesson && view.workspace != WorkspaceId::teach;
  if (!view.presenting || beside_lesson) {
    const Rect top = area.cut_top(px(44));
    menu_bar(frame, top);
    rule_below(top);
    status_bar(frame, area.cut_bottom(px(28)));
    rule_below(area);
  }
  draw_workspace(frame, area);
  if (view.welcome) welcome_card(frame, area);

  if (view.dialog == Dialog::shortcuts || view.dialog == Dialog::terms) {
    help_dialog(frame);
  } else if (view.dialog == Dialog::confirm_quit) {
    quit_dialog(frame);
  } else if (frame.view.dialog != Dialog::none) {
    file_dialog_.draw(frame);
  }
  ImGui::End();
}

}  // namespace warpglass::gui
