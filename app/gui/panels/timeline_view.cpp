#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/placement.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "app/gui/player.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

struct Chart {
  Rect area;
  const TimelineRange* range;

  [[nodiscard]] double span() const { return range->to_ns - range->from_ns; }
  [[nodiscard]] double rows() const { return range->last_row - range->first_row; }
  [[nodiscard]] float x_of(double ns) const {
    return area.min.x +
           area.width() * static_cast<float>(std::clamp((ns - range->from_ns) / span(), -1.0, 2.0));
  }
  [[nodiscard]] float y_of(double row) const {
    return area.min.y + area.height() * static_cast<float>((row - range->first_row) / rows());
  }
  [[nodiscard]] double ns_at(float x) const {
    return range->from_ns + span() * (x - area.min.x) / area.width();
  }
  [[nodiscard]] double row_at(float y) const {
    return range->first_row + rows() * (y - area.min.y) / area.height();
  }
};

// Scales a stretch about a point and moves it, within 0 to `most`.
void rescale(double& from, double& to, double about, double factor, double shift, double least, double most) {
  const double length = std::clamp((to - from) * factor, std::min(least, most), most);
  from = std::clamp(about - (about - from) * length / (to - from) + shift, 0.0, most - length);
  to = from + length;
}

void steer(Player& player, const Chart& chart, Rect touchable) {
  const ImGuiIO& io = ImGui::GetIO();
  const Touch state = touch("Timeline", touchable);
  const TimelineRange whole = TimelineRange::whole(*player.replay());
  TimelineRange& range = player.range;
  if (state.held) {
    player.playing = false;
    player.now_ns = std::clamp(chart.ns_at(io.MousePos.x), range.from_ns, range.to_ns);
  }
  if (!state.hovered) return;
  if (!state.held && chart.area.contains(io.MousePos))
    player.pointed_at = player.replay()->block_at(chart.ns_at(io.MousePos.x), chart.row_at(io.MousePos.y));
  const ImVec2 dragged = ImGui::IsMouseDown(ImGuiMouseButton_Right) ? io.MouseDelta : ImVec2();
  const double factor = std::pow(0.8, io.MouseWheel);
  if (factor != 1 || dragged.x != 0 || dragged.y != 0) {
    rescale(range.first_row, range.last_row, chart.row_at(io.MousePos.y), factor,
            -dragged.y * chart.rows() / chart.area.height(), 4, whole.last_row);
    if (!io.KeyShift) {
      rescale(range.from_ns, range.to_ns, chart.ns_at(io.MousePos.x), factor,
              -dragged.x * chart.span() / chart.area.width(), 100, whole.to_ns);
    }
  }
  if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) range = whole;
}

// 1, 2 or 5 times a power of ten.
double round_step(double at_least) {
  const double decade = std::pow(10, std::floor(std::log10(at_least)));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * decade >= at_least) return multiple * decade;
  }
  return 10 * decade;
}

void draw_axes(const Chart& chart, Rect left, Rect below, float playhead) {
  const double step = round_step(chart.span() * px(84) / chart.area.width());
  for (auto i = static_cast<long>(std::ceil(chart.range->from_ns / step));
       static_cast<double>(i) * step <= chart.range->to_ns; ++i) {
    const double ns = static_cast<double>(i) * step;
    const float x = chart.x_of(ns);
    draw_line({x, below.min.y}, {x, below.min.y + px(4)}, palette().faint);
    if (std::abs(x - playhead) < px(62) || x > below.max.x - px(24)) continue;
    const bool milli = step >= 1e5;
    draw_text(ImVec2(x, below.centre().y + px(2)),
              fmt::format("{:.8g} {}", ns / (milli ? 1e6 : 1e3), milli ? "ms" : "µs"), faint(),
              Align::centre);
  }
  const auto rows = static_cast<int>(round_step(std::max(1.0, chart.rows() * px(24) / chart.area.height())));
  for (int sm = static_cast<int>(std::ceil(chart.range->first_row / rows)) * rows; sm < chart.range->last_row;
       sm += rows) {
    const float y = std::max(chart.y_of(sm + 0.5), chart.area.min.y + px(7));
    if (y < chart.area.max.y - px(4))
      draw_text(ImVec2(left.max.x - px(6), y), fmt::format("SM {}", sm), faint(), Align::right);
  }
}

// How many blocks run at once: the waves, and the tail.
void draw_running(Rect strip, const Chart& chart, const Player& player, ImU32 colour) {
  std::vector<double> counts;
  for (int x = 0; static_cast<float>(x) < strip.width(); x += 2)
    counts.push_back(player.replay()->running_at(chart.ns_at(strip.min.x + static_cast<float>(x + 1))));
  const double most = std::max(1.0, std::ranges::max(counts));
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const float x = strip.min.x + 2 * static_cast<float>(i);
    fill({{x, strip.max.y - strip.height() * static_cast<float>(counts[i] / most)}, {x + 2, strip.max.y}},
         faded(colour, chart.ns_at(x) <= player.now_ns ? 0.75f : 0.25f));
  }
  draw_text(ImVec2(strip.min.x - px(6), strip.centre().y), "running", faint(), Align::right);
  tooltip(
      strip,
      fmt::format(
          "The number of blocks that run at once, up to {}. An SM (streaming multiprocessor) runs several.\nDrag to move in time. The wheel zooms; with Shift it zooms only the rows. The right button pans, and a double click shows all.",
          grouped(most)));
}

}  // namespace

void timeline_view(Frame& frame, Rect area) {
  Player& player = frame.player;
  const Replay& replay = *player.replay();
  const Rect left = area.cut_left(px(62));
  if (area.height() < px(70) || area.width() < px(70)) return;
  const Rect touchable = area;
  const Rect strip = area.cut_top(px(20));
  area.cut_top(px(3));
  const Rect below = area.cut_bottom(px(24));
  const Chart chart{area, &player.range};
  steer(player, chart, touchable);

  frame.panes.push_back(
      pane_filling(area, player.timeline(canvas_size(area), std::bit_cast<Pixel>(palette().stage))));
  const ImU32 colour = origin_colour(replay.trace().setup);
  const float playhead = std::round(std::clamp(chart.x_of(player.now_ns), area.min.x, area.max.x));
  fill({{playhead, area.min.y}, area.max}, faded(palette().stage, 0.6f));
  draw_running(strip, chart, player, colour);
  draw_axes(chart, left, below, playhead);
  if (player.lit) {
    const ClipTo clip(area);
    const Schedule& schedule = replay.trace().schedule;
    const BlockRun& run = schedule.run_of(*player.lit);
    const double top =
        run.sm + static_cast<double>(replay.lane_of(*player.lit / schedule.every)) / replay.lanes();
    const Rect bar{{chart.x_of(run.start), chart.y_of(top)},
                   {chart.x_of(run.end), chart.y_of(top + 1.0 / replay.lanes())}};
    outline(bar.inset(-px(3), -px(3)), palette().text, px(2), px(2));
  }
  fill({{playhead - 1, strip.min.y}, {playhead + 1, area.max.y + px(4)}}, palette().text);
  draw_text(ImVec2(std::clamp(playhead, area.min.x + px(20), area.max.x - px(28)), below.centre().y + px(2)),
            nanoseconds_text(player.now_ns), {Font::small}, Align::centre);
}

}  // namespace warpglass::gui
