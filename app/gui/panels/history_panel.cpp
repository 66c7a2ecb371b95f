#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

// The row's title and source, and the controls that show and remove it. Returns what is left between them.
Rect draw_entry(Frame& frame, Rect row, const void* entry, const Setup& setup, std::optional<Tab> tab,
                Transfer transfer = Transfer::pinned) {
  // Not by the entry, which is a new one at each step while it is filled in.
  const ScopedId id(static_cast<int>(row.min.y));
  const std::string title = with_times_sign(setup.title());
  const Rect remove = row.cut_right(px(30));
  if (button(remove, "×", Look::quiet)) frame.send(command::RemoveEntry{entry});
  const Rect figures = row.cut_right(px(210));
  const Touch state = touch(title, row);
  if (state.hovered) fill(row, palette().card, px(6));
  if (state.clicked) frame.send(command::ShowEntry{entry, setup, transfer});
  if (state.clicked && tab) frame.view.show(*tab);
  tooltip(row, fmt::format("{}\n{}, {}\n{}", title, printable(setup.picture), printable(setup.date),
                           setup.label()));
  row = row.inset(px(6), 0);
  const std::array words{setup.recorded ? "recorded" : "GPU", "CPU", "emulated", "simulated"};
  draw_text(row.cut_right(px(76)), words[static_cast<std::size_t>(setup.origin)],
            {Font::small, origin_colour(setup)}, Align::right);
  draw_text(row, title, {Font::small});
  return figures;
}

// The chosen base, or else the first pin that it can be compared with.
const Pin* base_for(const Frame& frame, const Pin& pin) {
  const Kept<Pin>& pins = frame.lab.studies.history.pins;
  auto base =
      std::ranges::find_if(pins, [&](const auto& other) { return other.get() == frame.view.base_pin; });
  if (base == pins.end() || !speed_over(pin, **base))
    base = std::ranges::find_if(pins, [&](const auto& other) { return speed_over(pin, *other).has_value(); });
  return base != pins.end() ? base->get() : nullptr;
}

void draw_figures(Frame& frame, Rect area, const Pin& pin, bool can_be_base) {
  const Pin* base = base_for(frame, pin);
  const ScopedId id(&pin);
  const Touch state = can_be_base ? touch("Compare with " + pin.setup.variant, area) : Touch{};
  if (state.hovered) fill(area, palette().card, px(6));
  if (state.clicked) frame.view.base_pin = &pin;
  draw_text(area.cut_left(px(88)), duration_text(pin.times.kernel), {Font::strong}, Align::right);
  area.cut_right(px(6));
  if (can_be_base)
    tooltip(
        area,
        "Click to compare the others with this one, by kernel time without the copies. Only correct results of the same problem, timed the same way, are compared.");
  if (!pin.correct) draw_text(area, "wrong", {Font::small, palette().bad}, Align::right);
  if (base == nullptr) return;
  const double speed = speed_over(pin, *base).value_or(1);
  if (base == &pin || std::abs(pin.times.kernel - base->times.kernel) <= pin.spread_us + base->spread_us) {
    draw_text(area, base == &pin ? "the base" : "a tie", muted(), Align::right);
  } else {
    draw_text(area, ratio_text(std::max(speed, 1 / speed)) + (speed > 1 ? "× faster" : "× slower"),
              {Font::small, speed > 1 ? palette().good : palette().bad}, Align::right);
  }
}

void draw_now(Frame& frame, Rect row) {
  const Snapshot& lab = frame.lab;
  const Result* result = lab.result();
  const bool ready = result != nullptr && !result->failure && !lab.readings.timings.kernel.empty();
  if (button_at_left(row, "Pin this result", ready ? Look::primary : Look::disabled))
    frame.send(command::StudyAction::pin_result);
  if (button_at_left(row, "Save the lab…")) frame.view.dialog = Dialog::save_lab;
  if (!ready) return;
  row.cut_right(px(30));
  draw_figures(frame, row.cut_right(px(210)), pin_of(*result, lab.readings.timings, lab.picture.name()),
               false);
  draw_text(row.inset(px(6), 0), lab.readings.timings.method == Method::emulated ? "now, emulated" : "now",
            muted(), Align::right);
}

}  // namespace

void history_panel(Frame& frame, Rect area) {
  draw_now(frame, area.cut_top(px(30)));
  area.cut_top(px(6));
  const History& history = frame.lab.studies.history;
  const std::size_t count =
      history.pins.size() + history.traces.size() + history.sweeps.size() + history.scalings.size();
  if (count == 0) {
    draw_text(area,
              "Pinned results, kept replays, sweeps and scalings are listed here, and saved with the lab.",
              muted(Font::body), Align::centre);
    return;
  }
  const float height = px(28);
  ScrollArea scroll("history", area, {0, height * static_cast<float>(count)});
  const auto visible_row = [&] {
    const Rect row = scroll.content.cut_top(height);
    return row.max.y >= area.min.y && row.min.y <= area.max.y ? std::optional(row) : std::nullopt;
  };
  for (const auto& pin : history.pins) {
    if (const auto row = visible_row())
      draw_figures(frame, draw_entry(frame, *row, pin.get(), pin->setup, std::nullopt, pin->transfer), *pin,
                   true);
  }
  const auto list = [&](const auto& entries, Tab tab) {
    for (const auto& entry : entries) {
      if (const auto row = visible_row())
        draw_text(draw_entry(frame, *row, entry.get(), entry->setup, tab).inset(px(6), 0), tab_name(tab),
                  muted(), Align::right);
    }
  };
  list(history.traces, Tab::replay);
  list(history.sweeps, Tab::sweep);
  list(history.scalings, Tab::scaling);
}

}  // namespace warpglass::gui
