#include "app/gui/video/video_panels.hpp"

namespace warpglass::gui {
namespace {

enum class Symbol : std::uint8_t { play, pause, back, on };

bool symbol_button(Rect& row, const char* name, Symbol symbol) {
  const Rect area = row.cut_left(px(34));
  row.cut_left(px(4));
  const Touch state = touch(name, area);
  tooltip(area, name);
  const bool is_main = symbol <= Symbol::pause;
  const ImU32 plain = state.hovered ? palette().raised : palette().card;
  const ImU32 main = faded(palette().gpu, state.hovered ? 0.85f : 1);
  fill(area, is_main ? main : plain, px(7));
  const ImU32 colour = is_main ? palette().on_accent : palette().text;
  const float side = symbol == Symbol::back ? -1 : 1;
  const auto at = [&](float x, float y) { return area.centre() + ImVec2(side * px(x), px(y)); };
  const auto upright = [&](float x, float half) {
    fill({at(x, -half) - ImVec2(px(1.5f), 0), at(x, half) + ImVec2(px(1.5f), 0)}, colour);
  };
  if (symbol == Symbol::pause) {
    upright(-3.5f, 6);
    upright(3.5f, 6);
  } else {
    const float shift = is_main ? 1 : -2;
    ImGui::GetWindowDrawList()->AddTriangleFilled(at(shift - 5, -6 * side), at(shift + 5, 0),
                                                  at(shift - 5, 6 * side), colour);
    if (!is_main) upright(5, 6);
  }
  return state.clicked;
}

void scrubber(Frame& frame, Rect area, double now, double length) {
  const Touch state = touch("Position", area);
  const Rect track = area.inset(px(8), area.height() / 2 - px(2));
  const float share = std::clamp((ImGui::GetIO().MousePos.x - track.min.x) / track.width(), 0.0f, 1.0f);
  // While the knob is held still, the clip plays on from there only once it is let go.
  if (state.held) frame.send(command::SeekVideo{share * length});
  const ImVec2 knob{
      track.min.x + track.width() * (state.held ? share : static_cast<float>(std::min(now / length, 1.0))),
      track.centre().y};
  fill(track, palette().raised, px(2));
  fill({track.min, {knob.x, track.max.y}}, palette().gpu, px(2));
  if (state.hovered || state.held) draw_dot(knob, px(11), faded(palette().gpu, 0.25f));
  draw_dot(knob, px(7), palette().gpu);
}

void position_controls(Frame& frame, Rect row) {
  const Snapshot& lab = frame.lab;
  const VideoState& video = lab.video;
  const Clip& clip = *lab.picture.clip;
  if (symbol_button(row, "Previous frame", Symbol::back)) frame.send(command::StepVideo{-1});
  if (symbol_button(row, "Next frame", Symbol::on)) frame.send(command::StepVideo{1});
  if (button_at_right(row, "Loop", video.loops ? Look::selected : Look::plain))
    frame.send(command::SetLooping{!video.loops});
  const double now = video.sought.value_or(
      !video.lanes.empty() && video.lanes[0].frame ? video.lanes[0].time.start : lab.picture.time.start);
  const bool has_room = row.width() > px(260) && clip.seconds > 0;
  const std::string text = clock_text(now) + (has_room ? " / " + clock_text(clip.seconds) : "");
  draw_text(row.cut_right(text_size(text, Font::small_code).x + px(10)), text,
            {Font::small_code, palette().muted});
  if (clip.seconds > 0 && row.width() > px(40)) scrubber(frame, row, now, clip.seconds);
}

}  // namespace

void transport_bar(Frame& frame, Rect area) {
  const Snapshot& lab = frame.lab;
  const VideoState& video = lab.video;
  const Clip& clip = *lab.picture.clip;
  const ClipTo clipped(area);
  Rect row = area.inset(px(12), px(7));
  const auto play = [&] {
    frame.send(command::SetPaused{false});
    if (lab.extras != Extras{} && frame.view.workspace != WorkspaceId::teach)
      frame.view.open_tab(Tab::source);
  };
  if (symbol_button(row, lab.plays() ? "Pause" : "Play", lab.plays() ? Symbol::pause : Symbol::play)) {
    if (lab.plays()) {
      frame.send(command::SetPaused{true});
    } else {
      play();
    }
  }
  if (lab.plan->operation->yields_picture() &&
      button_at_right(row, "Race the CPU", video.races ? Look::selected : Look::plain)) {
    frame.send(command::SetRacing{!video.races});
    if (!video.races) play();
  }
  if (clip.camera) {
    draw_dot(row.cut_left(px(28)).centre(), px(6), video.running ? palette().bad : palette().faint);
    draw_text(row, video.running ? "The camera is on" : "The camera is off. This is its last frame.",
              video.running ? Style{Font::strong, palette().bad} : muted(Font::body));
    return;
  }
  position_controls(frame, row);
}

}  // namespace warpglass::gui
