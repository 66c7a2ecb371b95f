#include "app/gui/kit/log_axis.hpp"
#include "app/gui/lesson/lesson_view.hpp"

namespace warpglass::gui {
namespace {

std::optional<double> shown_value(const Bar& bar, const LessonState& lesson_state) {
  return lesson_state.measured && !lesson_state.asking() ? value_of(bar.quantity, *lesson_state.measured)
                                                         : std::nullopt;
}

// Bars start from zero, unless the times are so far apart that the shortest would vanish.
struct Scale {
  double longest = 0;
  std::optional<LogAxis> log{};

  explicit Scale(const LessonState& lesson_state) {
    double shortest = std::numeric_limits<double>::infinity();
    LogAxis axis;
    bool all_times = true;
    for (const Bar& bar : lesson_state.step().bars) {
      all_times = all_times && !bar.quantity.over && bar.quantity.figure.kind->format == duration_text;
      if (!bar.quantity.over && bar.quantity.figure.kind->format == percent_text) longest = 1;
      if (const auto value = shown_value(bar, lesson_state)) {
        longest = std::max(longest, *value);
        shortest = std::min(shortest, *value);
        axis.include(*value);
      }
    }
    if (all_times && longest > 300 * shortest) log = axis;
  }

  [[nodiscard]] float share(double value) const {
    return log ? log->share(value) : static_cast<float>(value / std::max(longest, 1e-9));
  }
};

void draw_axis(Rect row, const LogAxis& axis, float top) {
  const int step = row.width() / static_cast<float>(axis.high - axis.low) < px(80) ? 2 : 1;
  for (int decade = axis.low; decade <= axis.high; decade += step) {
    const float x = std::round(row.min.x + row.width() * axis.share_of_decade(decade));
    draw_line({x, top}, {x, row.min.y}, palette().border);
    const Align inner = decade == axis.high ? Align::right : Align::centre;
    draw_text(ImVec2(x, row.centre().y), decade == axis.low ? "log scale" : LogAxis::label(decade), muted(),
              decade == axis.low ? Align::left : inner);
  }
}

}  // namespace

void bar_chart(const LessonState& lesson_state, Rect area) {
  const std::vector<Bar>& bars = lesson_state.step().bars;
  const auto count = static_cast<float>(bars.size());
  const Scale scale(lesson_state);
  area = area.inset(px(24), px(14));
  const Rect origin = area.cut_bottom(px(22));
  if (lesson_state.measured && !lesson_state.asking())
    draw_text(origin, lesson_state.measured->label,
              {Font::small, lesson_state.measured->recorded ? palette().warning : palette().muted},
              Align::right);
  const float axis_height = scale.log ? px(26) : 0;
  const float row_height = std::min(std::floor((area.height() - axis_height) / count), px(104));
  area = area.inset(0, std::round((area.height() - axis_height - row_height * count) / 2));
  if (scale.log) draw_axis(area.cut_bottom(axis_height), *scale.log, area.min.y);

  const bool roomy = row_height >= px(56);
  for (const Bar& bar : bars) {
    Rect row = area.cut_top(row_height);
    Rect words = row.cut_top(std::min(row_height * 0.58f, px(42)));
    const Rect track = row.cut_top(std::round(row.height() * 0.66f));
    const auto value = shown_value(bar, lesson_state);
    const char* unknown = lesson_state.asking() ? "?" : "…";
    const std::string figure = lesson_state.measured && !lesson_state.asking()
                                   ? text_of(bar.quantity, *lesson_state.measured)
                                   : unknown;
    words.cut_right(draw_text(words, figure,
                              {roomy ? Font::large : Font::strong, colour_of(bar.quantity, lesson_state)},
                              Align::right) +
                    px(12));
    draw_text(words, bar.label, {roomy ? Font::lesson : Font::body});
    fill(track, faded(palette().raised, 0.6f), px(5));
    if (!value) continue;
    const bool on_cpu = bar.quantity.figure.kind->source == FigureKind::Source::cpu;
    const Rect length{track.min,
                      {track.min.x + std::max(px(3), track.width() * scale.share(*value)), track.max.y}};
    if (is_estimate(bar.quantity, lesson_state)) {
      fill_hatched(length, palette().estimate);
    } else {
      fill(length, on_cpu ? palette().cpu : palette().gpu, px(5));
    }
  }
}

}  // namespace warpglass::gui
