#include "app/gui/kit/landmarks.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/placement.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "app/gui/player.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

void draw_legend(Rect stage, const Replay& replay) {
  const auto [low, high] = replay.legend();
  const float width = text_size(low, Font::small).x + text_size(high, Font::small).x + px(116);
  Rect box{stage.max - ImVec2(width + px(10), px(38)), stage.max - ImVec2(px(10), px(10))};
  fill(box, IM_COL32(10, 12, 17, 205), px(7));
  box = box.inset(px(10), 0);
  box.cut_left(draw_text(box, low, {Font::small, IM_COL32_WHITE}) + px(8));
  box.cut_right(draw_text(box, high, {Font::small, IM_COL32_WHITE}, Align::right) + px(8));
  draw_ramp(box.inset(0, px(9)));
}

void draw_captions(Rect stage, const Player& player) {
  const Replay& replay = *player.replay();
  const Trace& trace = replay.trace();
  const ImU32 colour = blended(origin_colour(trace.setup), IM_COL32_WHITE, 0.25f);
  tooltip(draw_chip(stage.min + ImVec2(px(10), px(10)), {0, 0}, trace.setup.label(), colour),
          replay.provenance());
  if (const auto& launches = trace.layout.launches; launches.size() > 1) {
    const std::size_t launch = replay.launch_at(player.now_ns);
    draw_chip(
        {stage.max.x - px(10), stage.min.y + px(10)}, {1, 0},
        fmt::format("Pass {} of {}: {}", launch + 1, launches.size(), printable(launches[launch].name)));
  }
  std::string status = fmt::format("{} running, {} of {} done", grouped(replay.running_at(player.now_ns)),
                                   grouped(replay.finished_at(player.now_ns)),
                                   counted(static_cast<double>(trace.layout.blocks()), "block"));
  if (trace.schedule.every > 1) status += fmt::format("; 1 in {} sampled", trace.schedule.every);
  draw_chip({stage.min.x + px(10), stage.max.y - px(10)}, {0, 1},
            player.lit ? replay.describe(*player.lit) : status);
  if (!player.lit) draw_legend(stage, replay);
}

}  // namespace

bool replay_stage(Frame& frame, Rect area) {
  Player& player = frame.player;
  const Result* result = frame.lab.result();
  if (player.replay() == nullptr || result == nullptr) return false;
  const Replay& replay = *player.replay();
  const ReplayPictures& pictures = player.pictures_for(*result);
  const Size size = ReplayPainter::size_at(replay, pictures, player.now_ns);
  const ClipTo clip(area);
  steer_camera(frame.view, place(area, size, frame.view.camera), area.centre(), area);
  const Placement placed = place(area, size, frame.view.camera);
  frame.view.zoom_on_screen = placed.zoom;
  const Rect shown = placed.visible();
  mark_control("Replay picture", shown);
  const Size canvas = canvas_size(shown);
  const double apart = 1 / placed.zoom;
  const Viewport view{canvas, (shown.min.x - placed.origin_x) / placed.zoom,
                      (shown.min.y - placed.origin_y) / placed.zoom, apart};
  frame.panes.push_back(pane_filling(shown, player.picture(pictures, view)));

  if (const ImVec2 pointer = ImGui::GetIO().MousePos; ImGui::IsWindowHovered() && shown.contains(pointer)) {
    const Owner owner =
        replay.trace().layout.owner(replay.launch_at(player.now_ns), placed.pixel_at(pointer));
    if (owner.exists()) player.pointed_at = owner.block();
  }
  draw_captions(area, player);
  return true;
}

}  // namespace warpglass::gui
