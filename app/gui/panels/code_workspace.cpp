// The editor on the left. On the right the picture, above its sliders, its verdict and its findings.
#include "app/gui/exercise/exercise_view.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/series_look.hpp"
#include "app/gui/program/program_view.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

void drag_divider(float& share, Rect strip, Rect whole) {
  const Touch edge = touch("Editor edge", strip);
  fill({strip.min, {strip.min.x + 1, strip.max.y}}, palette().border);
  if (edge.hovered || edge.held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (edge.held) share = (ImGui::GetIO().MousePos.x - whole.min.x) / whole.width();
}

void draw_kernel_time(const Snapshot& lab, Rect row) {
  const Samples& samples = lab.readings.timings.kernel;
  if (samples.empty() || lab.plan->job.variant != users_variant) return;
  if (const auto& estimate = lab.readings.estimate; estimate && estimate->us > 0) {
    tooltip(row, fmt::format("{}\nThe interpreter took {}, which says nothing about a GPU.",
                             estimate->label(), duration_text(median(samples))));
    row.cut_right(
        draw_text(row, estimate_text(estimate->us), {Font::strong, palette().estimate}, Align::right) +
        px(8));
    draw_text(row, estimate->gpu + " estimate", muted(), Align::right);
    return;
  }
  const SeriesLook look = look_of(Series::kernel, *lab.plan);
  tooltip(row, look.help);
  row.cut_right(draw_text(row, duration_text(median(samples)), {Font::strong, look.colour}, Align::right) +
                px(8));
  draw_text(row, look.name, muted(), Align::right);
}

void launch_pane(Frame& frame, Rect area) {
  ScrollArea scroll("launch", area, {0, launch_panel_height()});
  Rect times = scroll.content.cut_right(std::round(scroll.content.width() * 0.46f));
  scroll.content.cut_right(px(24));
  launch_panel(frame, scroll.content);
  timing_panel(frame, times);
}

void pane_row(Frame& frame, Rect row) {
  CodePane& pane = frame.view.code_pane;
  constexpr std::array<std::string_view, 5> names{"Findings", "Prints", "Launch", "Step", "PTX"};
  const ImVec2 prints_corner =
      row.min + ImVec2(button_width(names[0]) + button_width(names[1]) - px(6), px(7));
  if (const auto chosen = segmented(row, names, static_cast<std::size_t>(pane)))
    pane = static_cast<CodePane>(*chosen);
  if (!prints_of(frame.lab).empty()) draw_dot(prints_corner, px(3), palette().gpu);
  row.cut_left(px(8));
  if (!frame.lab.editor.exercise) draw_kernel_time(frame.lab, row);
}

}  // namespace

void code_workspace(Frame& frame, Rect area) {
  const bool has_program = frame.lab.program.is_open;
  float& share = has_program ? frame.program.editor_share : frame.view.editor_share;
  const Rect whole = area;
  const float least = std::min(px(560), area.width() / 2);
  Rect left = area.cut_left(std::round(std::clamp(share * area.width(), least, area.width() - least)));
  left.cut_top(px(8));
  const Rect divider = area.cut_left(px(5));
  // Under the panes, so that it stays put when one of them takes the whole workspace.
  const Rect row = area.cut_bottom(px(38)).inset(px(12), px(4));
  const Rect above{whole.min + ImVec2(0, px(8)), {whole.max.x, area.max.y}};
  const CodePane pane = frame.view.code_pane;
  if (pane < CodePane::step) {
    if (frame.lab.editor.exercise) task_card(frame, left);
    editor_panel(frame, left);
    drag_divider(share, divider, whole);
  }
  if (has_program) {
    if (frame.lab.extras != Extras{.resting = true}) frame.send(command::SetExtras{{.resting = true}});
    program_panels(frame, pane < CodePane::step ? area : above, row);
    return;
  }
  request_extras(frame);
  pane_row(frame, row);
  if (pane >= CodePane::step) {
    tab_panel(frame, pane == CodePane::step ? Tab::step : Tab::ptx, above);
    notices(frame, above);
    return;
  }
  std::array{findings_panel, prints_panel, launch_pane}[static_cast<std::size_t>(pane)](
      frame, area.cut_bottom(std::round(whole.height() * 0.27f) - px(38)).inset(px(12), px(2)));
  verdict_strip(frame, area.cut_bottom(px(70)).inset(px(12), px(5)));
  if (frame.lab.editor.exercise) {
    exercise_stage(frame, area);
    notices(frame, area);
    return;
  }
  if (const float height = std::min(settings_height(frame, 2), px(90)); height > 0) {
    Rect sliders = area.cut_bottom(height + px(8)).inset(px(16), px(4));
    settings_panel(frame, sliders, 2, height);
  }
  stage_toolbar(frame, area.cut_top(px(46)));
  stage(frame, area);
  notices(frame, area);
}

}  // namespace warpglass::gui
