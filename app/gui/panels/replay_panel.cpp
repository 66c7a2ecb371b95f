#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "app/gui/player.hpp"

namespace warpglass::gui {
namespace {

// A triangle that points in `direction`, with a bar after it for a step.
bool arrow_button(Rect& row, const char* name, int direction) {
  const Rect area = row.cut_left(px(30));
  row.cut_left(px(4));
  const Touch state = touch(name, area);
  fill(area, state.hovered ? palette().raised : palette().card, px(6));
  const ImVec2 centre = area.centre();
  const float reach = px(5) * static_cast<float>(direction);
  ImGui::GetWindowDrawList()->AddTriangleFilled(centre - ImVec2(reach, reach),
                                                centre + ImVec2(reach * 0.7f, 0),
                                                centre - ImVec2(reach, -reach), palette().text);
  fill({centre + ImVec2(reach - 1, -px(5)), centre + ImVec2(reach + 1, px(5))}, palette().text);
  tooltip(area, std::string(name) + ", to where a block starts or ends");
  return state.clicked;
}

void transport(Player& player, Rect& row) {
  if (button(row.cut_left(button_width("Pause")), player.playing ? "Pause" : "Play", Look::primary))
    player.toggle();
  row.cut_left(px(4));
  if (arrow_button(row, "Step back", -1)) player.step(-1);
  if (arrow_button(row, "Step on", 1)) player.step(1);
  if (begin_dropdown(row.cut_left(px(80)), "Speed", fmt::format("{:g}×", player.speed))) {
    for (const double speed : {0.1, 0.25, 0.5, 1.0, 2.0, 4.0}) {
      if (menu_item(fmt::format("{:g}× speed", speed), nullptr, speed == player.speed)) player.speed = speed;
    }
    ImGui::EndPopup();
  }
  row.cut_left(px(8));
  constexpr std::array<std::string_view, 3> colourings{"SM", "Start", "Duration"};
  if (const auto chosen = segmented(row, colourings, static_cast<std::size_t>(player.colouring)))
    player.colour_by(all_colourings[*chosen]);
}

}  // namespace

void replay_panel(Frame& frame, Rect area) {
  const Studies& studies = frame.lab.studies;
  const auto& trace = studies.trace.answer;
  Rect row = area.cut_top(px(30));
  area.cut_top(px(6));
  transport(frame.player, row);
  const Setup current = frame.lab.setup();
  const auto kept =
      newest(studies.history.traces, [&](const Setup& other) { return other.same_launch(current); });
  // The history and the exports are those of Explore.
  if (frame.lab.plan->variant->program_bytes == 0) {
    if (button_at_right(row, "Export…", trace ? Look::plain : Look::disabled))
      frame.view.dialog = Dialog::export_replay;
    const bool is_kept = trace && kept == trace;
    if (button_at_right(row, is_kept ? "Kept" : "Keep", trace && !is_kept ? Look::plain : Look::disabled))
      frame.send(command::StudyAction::keep_trace);
  }
  source_chooser(frame, row.cut_right(std::min(row.width(), px(130))), trace ? &trace->setup : nullptr,
                 kept ? &kept->setup : nullptr);
  if (frame.player.replay() != nullptr) {
    timeline_view(frame, area);
  } else {
    draw_absence(frame, area, studies.trace.failure, "Tracing the launch");
  }
}

}  // namespace warpglass::gui
