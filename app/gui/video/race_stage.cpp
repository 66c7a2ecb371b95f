#include "app/gui/kit/landmarks.hpp"
#include "app/gui/panels/placement.hpp"
#include "app/gui/presenter.hpp"
#include "app/gui/video/video_panels.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {

const char* racer_name(const Snapshot& lab, std::size_t lane) {
  if (lane > 0) return "CPU";
  return std::array{"GPU", "Emulator", "CPU"}[static_cast<std::size_t>(lab.plan->backend->info().processor)];
}

ImU32 race_colour(const Snapshot& lab, std::size_t lane) {
  return lane > 0 ? palette().cpu : processor_colour(*lab.plan);
}

std::string dropped_text(const Lane& lane) {
  const auto dropped = static_cast<double>(lane.dropped);
  // Nothing is counted while the first frames set the chain up.
  if (lane.dropped == 0) return lane.frames < 3 ? "starting" : "none dropped";
  return fmt::format("{} dropped ({})", grouped(dropped),
                     percent_text(dropped / (dropped + static_cast<double>(lane.frames))));
}

void race_stage(Frame& frame, Rect area) {
  const Snapshot& lab = frame.lab;
  const ClipTo clip(area);
  if (!lab.plan->on_gpu())
    draw_text(area.cut_bottom(px(26)).inset(px(8), 0),
              "There is no GPU in this race: the emulator and the CPU share the same cores.",
              {Font::small, palette().emulated}, Align::centre);
  Rect right = area;
  const Rect left = right.cut_left(std::round(area.width() / 2));
  for (std::size_t index = 0; index < 2; ++index) {
    const Lane& lane = lab.video.lanes[index];
    const render::Texture* texture = index == 0 ? frame.presenter.output() : frame.presenter.input();
    Rect half = (index == 0 ? right : left).inset(px(3), 0);
    if (!lane.shown || texture == nullptr) {
      half = half.inset(px(16), px(16));
      draw_paragraph(half, lane.failure ? lane.failure->message() : "Its first frame is being computed.",
                     muted(Font::body));
      continue;
    }
    // The figures stand right above the picture, however much room there is.
    const float head = px(62);
    half.cut_top(head);
    const Placement picture = place(half, texture->size(), {});
    frame.panes.push_back(pane_of(picture, texture));
    mark_control(index == 0 ? "Output picture" : "CPU picture", picture.visible());
    Rect words =
        Rect{{half.min.x, picture.visible().min.y - head}, {half.max.x, picture.visible().min.y}}.inset(
            px(8), px(3));
    Rect line = words.cut_top(px(34));
    draw_text(line, racer_name(lab, index), {Font::large, race_colour(lab, index)});
    line.cut_right(draw_text(line, "frames/s", muted(), Align::right) + px(6));
    draw_text(line, lane.rate > 0 ? ratio_text(lane.rate) : "…", {Font::title, race_colour(lab, index)},
              Align::right);
    words.cut_right(draw_text(words, dropped_text(lane),
                              {Font::small, lane.dropped > 0 ? palette().warning : palette().muted},
                              Align::right) +
                    px(8));
    draw_text(words, index == 0 ? lab.plan->backend->info().device : "SIMD, all cores", muted());
  }
}

}  // namespace warpglass::gui
