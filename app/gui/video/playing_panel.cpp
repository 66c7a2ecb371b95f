#include <numeric>

#include "app/gui/video/video_panels.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

struct FramePart {
  const char* name;
  double us;
  ImU32 colour;
};

std::vector<FramePart> parts_of(const Snapshot& lab, std::size_t index) {
  const Lane& lane = lab.video.lanes[index];
  std::vector<FramePart> parts{
      {"Decode", lane.decode_us, palette().faint},
      {"Upload", lane.upload_us, palette().function},
      {"Kernels", std::reduce(lane.kernel_us.begin(), lane.kernel_us.end()), race_colour(lab, index)},
      {"Download", lane.download_us, palette().keyword}};
  // Other back ends and users' kernels have no separate times for their copies.
  const auto is_whole = [](const Stage& stage) {
    return stage.job.kernel || !is_listed("cuda emulator cpu", stage.job.backend);
  };
  if (index == 0 && std::ranges::any_of(lab.chain.stages, is_whole))
    parts[2].name = "Kernels, with their copies";
  std::erase_if(parts, [](const FramePart& part) { return part.us <= 0; });
  return parts;
}

double total_us(const std::vector<FramePart>& parts) {
  return std::accumulate(parts.begin(), parts.end(), 0.0,
                         [](double sum, const FramePart& part) { return sum + part.us; });
}

void draw_lane(Rect& area, const Snapshot& lab, std::size_t index, double widest_us) {
  const Lane& lane = lab.video.lanes[index];
  Rect line = area.cut_top(px(32));
  draw_text(line, racer_name(lab, index), {Font::strong, race_colour(lab, index)});
  line.cut_right(draw_text(line, "frames/s", muted(), Align::right) + px(6));
  draw_text(line, lane.rate > 0 ? ratio_text(lane.rate) : "…", {Font::large}, Align::right);
  line = area.cut_top(px(20));
  draw_text(line, counted(static_cast<double>(lane.frames), "frame"), muted());
  draw_text(line, dropped_text(lane), {Font::small, lane.dropped > 0 ? palette().warning : palette().muted},
            Align::right);

  const Rect track = area.cut_top(px(24)).inset(0, px(5));
  fill(track, palette().card, px(3));
  const auto width_of = [&](double us) { return track.width() * static_cast<float>(us / widest_us); };
  Rect rest = track;
  const std::vector<FramePart> parts = parts_of(lab, index);
  for (const FramePart& part : parts) {
    fill(rest.cut_left(std::max(width_of(part.us), px(2))), part.colour);
    line = area.cut_top(px(19));
    draw_dot(line.cut_left(px(10)).centre(), px(4), part.colour);
    line.cut_left(px(6));
    draw_text(line, part.name, muted());
    draw_text(line, duration_text(part.us), {Font::small}, Align::right);
  }
  const float due = track.min.x + width_of(1e6 / lab.picture.clip->rate);
  fill({{due - 1, track.min.y - px(4)}, {due + 1, track.max.y + px(4)}}, palette().text);
  tooltip(
      track,
      "The time of one frame, as a running average. The line is when the next frame is due. Decoding runs in parallel with the rest, so the sum may go past the line.");
  area.cut_top(px(8));
}

}  // namespace

void playing_panel(Frame& frame, Rect& area) {
  const Snapshot& lab = frame.lab;
  const std::vector<Lane>& lanes = lab.video.lanes;
  draw_text(draw_heading(area, "EACH FRAME"),
            fmt::format("the source has {}/s", ratio_text(lab.picture.clip->rate)), faint(), Align::right);
  double widest_us = 1.15e6 / lab.picture.clip->rate;
  for (std::size_t i = 0; i < lanes.size(); ++i) widest_us = std::max(widest_us, total_us(parts_of(lab, i)));
  for (std::size_t i = 0; i < lanes.size() && area.height() > px(110); ++i)
    draw_lane(area, lab, i, widest_us);
  if (lanes.empty() || area.height() < px(56)) return;
  const double drawn = std::min(1.0, static_cast<double>(lab.video.drawn) /
                                         static_cast<double>(std::max<std::size_t>(lanes[0].frames, 1)));
  std::string text = lab.plan->backend->info().processor == Processor::emulated_gpu
                         ? "The emulator's time is a CPU time, not a GPU's. "
                         : "";
  if (drawn < 0.95) text += fmt::format("The window draws {} of the frames. ", percent_text(drawn));
  draw_paragraph(area, text + "Pause to measure and study one frame.", faint());
}

}  // namespace warpglass::gui
