#include "app/gui/kit/log_axis.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/series_look.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "core/analysis/performance_report.hpp"

namespace warpglass::gui {
namespace {

struct Bar {
  std::string name;
  ImU32 colour;
  const Variant* variant = nullptr;  // null for a CPU bar beside another back end's
  double time_us = 0;                // zero for none
  std::string note{};
  std::string hint{};
  bool is_estimate = false;
};

std::vector<Bar> gather_bars(const Snapshot& lab) {
  const Plan& plan = *lab.plan;
  std::vector<Bar> bars;
  double last_rung_us = 0;
  for (const Variant* variant : variants_for(plan.job)) {
    const Kind kind = variant->spec.kind;
    if (kind == Kind::trap) continue;
    Bar& bar = bars.emplace_back(
        Bar{variant->name, kind == Kind::library ? palette().good : processor_colour(plan), variant});
    bar.hint = variant->lesson(plan.job.backend);
    const auto entry = lab.readings.ladder.find(variant->name);
    if (entry == lab.readings.ladder.end()) {
      bar.note = "measuring";
    } else if (entry->second.failure || !entry->second.correct) {
      bar.note = entry->second.absence();
      if (entry->second.failure) bar.hint += "\n" + entry->second.failure->message();
    } else {
      bar.time_us = median(entry->second.kernel);
      if (kind == Kind::library) bar.note = "library";
      if (kind == Kind::rung && last_rung_us > 0 && variant->text.empty())
        bar.note = ratio_text(last_rung_us / bar.time_us) + "× the last";
    }
    if (kind == Kind::rung) last_rung_us = bar.time_us;
  }
  for (const Series series : {Series::cpu_plain, Series::cpu_best}) {
    const SeriesLook look = look_of(series, plan);
    const Samples& samples = lab.readings.samples(series);
    if (plan.job.backend != "cpu" && !samples.empty())
      bars.push_back({look.name, look.colour, nullptr, median(samples), "", look.help});
  }
  return bars;
}

std::vector<Bar> recorded_bars(const Snapshot& lab, const RecordedLadder& recorded) {
  std::vector<Bar> bars;
  double last_rung_us = 0;
  for (const Variant* variant : variants_of(lab.plan->job.op)) {
    const auto found = recorded.find(variant->name);
    const Kind kind = variant->spec.kind;
    if (found == recorded.end() || kind == Kind::trap) continue;
    const Pin& pin = *found->second;
    Bar& bar = bars.emplace_back(
        Bar{variant->name, kind == Kind::library ? palette().good : origin_colour(pin.setup),
            variant->runs_on(lab.plan->job.backend) ? variant : nullptr, pin.correct ? pin.times.kernel : 0,
            pin.correct ? "" : "wrong", variant->spec.lesson});
    if (kind == Kind::library && pin.correct) bar.note = "library";
    if (kind == Kind::rung && last_rung_us > 0 && pin.correct)
      bar.note = ratio_text(last_rung_us / bar.time_us) + "× the last";
    if (kind == Kind::rung) last_rung_us = bar.time_us;
  }
  const Medians& times = recorded.begin()->second->times;
  for (const auto& [series, time_us] :
       {std::pair{Series::cpu_plain, times.cpu_plain}, {Series::cpu_best, times.cpu_best}}) {
    const SeriesLook look = look_of(series, *lab.plan);
    if (time_us > 0)
      bars.push_back({look.name, look.colour, nullptr, time_us, "of that computer", look.help});
  }
  return bars;
}

// No measurement stands among them.
std::vector<Bar> estimated_bars(const Snapshot& lab) {
  std::vector<Bar> bars;
  for (const Variant* variant : variants_for(lab.plan->job)) {
    if (variant->spec.kind != Kind::rung) continue;
    Bar bar{variant->name, palette().estimate,
            variant,       0,
            "counting",    std::string(variant->lesson(lab.plan->job.backend)),
            true};
    if (const auto found = lab.readings.ladder_estimates.find(variant->name);
        found != lab.readings.ladder_estimates.end()) {
      bar.time_us = found->second.us;
      bar.hint += "\n" + found->second.cause;
      bar.note = bar.time_us > 0 ? "" : "no estimate";
    }
    if (const auto timed = lab.readings.ladder.find(variant->name);
        timed != lab.readings.ladder.end() && !timed->second.failure && !timed->second.correct)
      std::tie(bar.time_us, bar.note) = std::pair(0, "wrong");
    if (bar.time_us > 0 && !bars.empty() && bars.back().time_us > 0 && variant->text.empty())
      bar.note = fmt::format("{:.{}f}× the last", bars.back().time_us / bar.time_us,
                             bars.back().time_us < 10 * bar.time_us ? 1 : 0);
    bars.push_back(std::move(bar));
  }
  return bars;
}

enum class LadderSource : std::uint8_t { recorded, estimated, measured };

// With no GPU: says where the times come from, and offers the others.
LadderSource draw_ladder_source(Frame& frame, Rect row, const RecordedLadder& recorded) {
  const Studies& studies = frame.lab.studies;
  LadderSource source = frame.view.emulated_ladder ? LadderSource::measured : LadderSource::estimated;
  if (!recorded.empty() && studies.prefer_kept) source = LadderSource::recorded;
  constexpr std::array<std::string_view, 3> names{"Recorded", "Estimated", "Emulated"};
  const std::size_t first = recorded.empty() ? 1 : 0;
  if (const auto chosen =
          segmented(row, std::span(names).subspan(first), static_cast<std::size_t>(source) - first)) {
    frame.view.emulated_ladder = *chosen + first == 2;
    if (!recorded.empty()) frame.send(command::ChooseSource{studies.model, *chosen == 0});
  }
  row.cut_left(px(12));
  if (source == LadderSource::recorded) {
    const Setup& setup = recorded.begin()->second->setup;
    draw_text(row, setup.label(), {Font::small, origin_colour(setup)});
  } else if (source == LadderSource::estimated) {
    draw_text(row, estimate_label(gpu_for(*frame.lab.plan, studies.model)),
              {Font::small, palette().estimate});
  } else {
    draw_text(row, "CPU times of the emulator, which say nothing about a GPU",
              {Font::small, palette().emulated});
  }
  return source;
}

// `plot` gives the left and right ends of the axis.
void draw_bar(Frame& frame, Rect row, Rect plot, const Bar& bar, const LogAxis& axis) {
  const Font face = row.height() >= px(26) ? Font::body : Font::small;
  const bool selected = bar.variant == frame.lab.plan->variant;
  const Touch state = bar.variant != nullptr ? touch("Bar of " + bar.name, row) : Touch{};
  if (state.clicked) frame.send(command::SelectVariant{bar.name});
  if (selected || state.hovered) fill(row, faded(bar.colour, selected ? 0.14f : 0.07f), px(5));
  tooltip(row, bar.hint);

  draw_text(row.inset(px(8), 0).cut_left(plot.min.x - row.min.x - px(12)), bar.name,
            {face, selected ? palette().text : palette().muted});
  ImVec2 at{plot.min.x, row.centre().y};
  if (bar.time_us > 0) {
    const ImVec2 half{0, std::round(row.height() * 0.3f)};
    const ImVec2 end{plot.min.x + plot.width() * axis.share(bar.time_us), at.y};
    if (bar.is_estimate) fill_hatched({at - half, end + half}, bar.colour);
    if (!bar.is_estimate) fill({at - half, end + half}, bar.colour, px(3));
    at.x = end.x + px(8);
    at.x += draw_text(at, (bar.is_estimate ? estimate_text : duration_text)(bar.time_us), {face}) + px(10);
  }
  draw_text(at, bar.note, muted());
}

}  // namespace

void ladder_panel(Frame& frame, Rect area) {
  const Timings& timings = frame.lab.readings.timings;
  const RecordedLadder recorded = frame.lab.ladder_for_emulator();
  LadderSource source = LadderSource::measured;
  if (timings.method == Method::emulated) {
    source = draw_ladder_source(frame, area.cut_top(px(28)), recorded);
    area.cut_top(px(4));
  }
  const std::vector<Bar> bars =
      source == LadderSource::recorded
          ? recorded_bars(frame.lab, recorded)
          : (source == LadderSource::estimated ? estimated_bars : gather_bars)(frame.lab);
  LogAxis axis;
  for (const Bar& bar : bars) {
    if (bar.time_us > 0) axis.include(bar.time_us);
  }
  if (!timings.device_copy.empty()) axis.include(median(timings.device_copy));

  Rect scale = area.cut_bottom(px(22));
  const auto count = static_cast<float>(bars.size());
  const float row_height = std::clamp(std::floor(area.height() / count), px(16), px(52));
  const Rect plot{{area.min.x + px(150), area.min.y}, {area.max.x - px(190), area.max.y}};
  const char* kind = source == LadderSource::estimated ? "cold, log scale" : "warm, log scale";
  draw_text(scale.inset(px(8), 0),
            timings.method == Method::emulated && source == LadderSource::measured ? "emulated, log" : kind,
            faint());
  const auto x_of = [&](float share) { return std::round(plot.min.x + plot.width() * share); };
  const float copy_x = timings.device_copy.empty() ? -1000 : x_of(axis.share(median(timings.device_copy)));
  for (int decade = axis.low; decade <= axis.high; ++decade) {
    const float x = x_of(axis.share_of_decade(decade));
    draw_line({x, plot.min.y}, {x, plot.max.y}, palette().border);
    if (std::abs(x - copy_x) > px(66))
      draw_text(ImVec2(x, scale.centre().y), LogAxis::label(decade), faint(), Align::centre);
  }
  if (copy_x > 0)
    draw_text(ImVec2(copy_x, scale.centre().y), "copy limit", {Font::small, palette().warning},
              Align::centre);

  ScrollArea scroll("ladder", area, {0, row_height * count});
  for (const Bar& bar : bars) draw_bar(frame, scroll.content.cut_top(row_height), plot, bar, axis);
  if (copy_x > 0) draw_line({copy_x, plot.min.y}, {copy_x, plot.max.y}, palette().warning, px(2));
}

}  // namespace warpglass::gui
