#include "app/gui/panels/panels.hpp"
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
  if (recorded.empty()) {
    draw_text(note, emulated ? "emulated times" : "default launch", faint(), Align::right);
  } else {
    draw_text(note, "recorded times", {Font::small, palette().warning}, Align::right);
  }
  tooltip(note, "Each variant's median time with its own default block and grid.");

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
