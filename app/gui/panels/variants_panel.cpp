#include "app/gui/panels/panels.hpp"
#include "core/analysis/performance_report.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

void draw_time(Rect area, const LadderEntry& entry, ImU32 colour) {
  if (entry.failure) {
    draw_text(area, entry.absence(), faint(), Align::right);
  } else if (!entry.correct) {
    draw_text(area, "wrong", {Font::small, palette().bad}, Align::right);
  } else {
    draw_text(area, duration_text(median(entry.kernel)), {Font::small, colour}, Align::right);
  }
}

// With no GPU, the list gives estimates, and the emulator's own time is left to the hint.
void draw_rungs_estimate(Rect area, const Readings& readings, const Variant& variant, std::string& hint) {
  const auto timed = readings.ladder.find(variant.name);
  const LadderEntry* entry = timed != readings.ladder.end() ? &timed->second : nullptr;
  const auto estimate = readings.ladder_estimates.find(variant.name);
  if (entry != nullptr && entry->failure && entry->failure->cause() == Cause::too_slow && !variant.isolated)
    entry = nullptr;
  if (entry != nullptr && (entry->failure || !entry->correct)) {
    draw_time(area, *entry, palette().muted);
    if (entry->failure) hint += "\n" + entry->failure->message();
    return;
  }
  if (estimate == readings.ladder_estimates.end()) return;
  const Estimate& made = estimate->second;
  draw_text(area, made.us > 0 ? estimate_text(made.us) : "none",
            {Font::small, made.us > 0 ? palette().estimate : palette().faint}, Align::right);
  hint += "\n" + (made.us > 0 ? made.label() + ". " : "") + made.cause;
  if (entry != nullptr)
    hint += fmt::format("\nThe CPU takes {} to emulate it.", duration_text(median(entry->kernel)));
}

void variant_row(Frame& frame, Rect row, const Variant& variant, int place, const RecordedLadder& recorded) {
  const Plan& plan = *frame.lab.plan;
  const bool selected = &variant == plan.variant;
  const ImU32 colour = processor_colour(plan);
  const Touch state = touch(variant.name, row);
  if (state.clicked) frame.send(command::SelectVariant{variant.name});
  if (selected || state.hovered) fill(row, selected ? faded(colour, 0.16f) : palette().card, px(6));

  Rect inside = row.inset(px(8), 0);
  const Rect badge = inside.cut_left(px(22));
  if (variant.spec.kind == Kind::rung && variant.text.empty())
    draw_text(badge, std::to_string(place), {Font::small, selected ? colour : palette().faint});
  if (variant.spec.kind == Kind::library)
    draw_dot(badge.left_middle() + ImVec2(px(4), 0), px(3.5f), palette().good);
  if (variant.spec.kind == Kind::trap) {
    draw_text(badge, "!", {Font::strong, palette().warning});
    inside.cut_right(draw_text(inside, "trap", faint(), Align::right));
  }
  std::string hint(variant.lesson(plan.job.backend));
  if (const auto pin = recorded.find(variant.name); pin != recorded.end()) {
    draw_time(inside.cut_right(px(84)), {{}, pin->second->correct, {pin->second->times.kernel}},
              palette().warning);
    hint += "\n" + pin->second->setup.label();
  } else if (recorded.empty() && plan.job.backend == "emulator" && variant.spec.kind == Kind::rung) {
    draw_rungs_estimate(inside.cut_right(px(84)), frame.lab.readings, variant, hint);
  } else if (const auto entry = frame.lab.readings.ladder.find(variant.name);
             recorded.empty() && entry != frame.lab.readings.ladder.end()) {
    draw_time(inside.cut_right(px(84)), entry->second, selected ? colour : palette().muted);
    if (entry->second.failure) hint += "\n" + entry->second.failure->message();
  }
  draw_text(inside, variant.name, {selected ? Font::strong : Font::body});
  tooltip(row, hint);
}

}  // namespace

void variants_panel(Frame& frame, Rect area) {
  const Plan& plan = *frame.lab.plan;
  const bool emulated = frame.lab.readings.timings.method == Method::emulated;
  const Rect note = draw_heading(area, "VARIANTS");
  const RecordedLadder recorded =
      frame.lab.studies.prefer_kept ? frame.lab.ladder_for_emulator() : RecordedLadder{};
  if (recorded.empty() && emulated) {
    draw_text(note, gpu_for(plan, frame.lab.studies.model).name + " estimates",
              {Font::small, palette().estimate}, Align::right);
  } else if (recorded.empty()) {
    draw_text(note, "default launch", faint(), Align::right);
  } else {
    draw_text(note, "recorded times", {Font::small, palette().warning}, Align::right);
  }
  tooltip(note, "Each variant's time with its own default block and grid.");

  const std::vector<const Variant*> variants = variants_for(plan.job);
  const auto count = static_cast<float>(variants.size());
  const float row_height = std::clamp(std::floor(area.height() / count), px(25), px(34));
  const ScrollArea scroll("variants", area, {0, row_height * count});
  int place = 0;
  Rect below = scroll.content;
  for (const Variant* variant : variants) {
    const Rect row = below.cut_top(row_height);
    if (variant == plan.variant) scroll.follow(row);
    variant_row(frame, row, *variant, ++place, recorded);
  }
}

}  // namespace warpglass::gui
