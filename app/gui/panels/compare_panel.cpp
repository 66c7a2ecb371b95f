#include "app/gui/kit/code_view.hpp"
#include "app/gui/panels/panels.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/run/planning.hpp"

namespace warpglass::gui {
namespace {

// Returns the variant that the user chose instead, if any.
const Variant* draw_side(const Frame& frame, Rect area, const char* name, const Variant& shown,
                         const Variant& other, const std::vector<const Variant*>& choices) {
  Rect row = area.cut_top(px(40)).inset(px(12), px(4));
  const Variant* chosen = nullptr;
  if (begin_dropdown(row.cut_left(px(180)), name, shown.name)) {
    for (const Variant* variant : choices) {
      if (menu_item(variant->name, nullptr, variant == &shown)) chosen = variant;
    }
    ImGui::EndPopup();
  }
  row.cut_left(px(12));
  const auto& ladder = frame.lab.readings.ladder;
  if (const auto entry = ladder.find(shown.name);
      entry != ladder.end() && entry->second.correct && !entry->second.kernel.empty()) {
    const char* label = frame.lab.readings.timings.method == Method::emulated ? " emulated" : "";
    row.cut_left(draw_text(row, duration_text(median(entry->second.kernel)) + label,
                           {Font::strong, processor_colour(*frame.lab.plan)}) +
                 px(12));
  }
  draw_text(row, display_name(shown.path), faint(), Align::right);
  code_view(area, name, shown.source(frame.lab.plan->job.backend),
            {.other = other.source(frame.lab.plan->job.backend)});
  return chosen;
}

}  // namespace

void compare_panel(Frame& frame, Rect area) {
  const Plan& plan = *frame.lab.plan;
  const std::vector<const Variant*> all = variants_of(without_filter(plan.job).op);
  auto other = std::ranges::find(all, frame.view.compared_variant, &Variant::name);
  if (other == all.end()) other = std::ranges::find(all, plan.variant->spec.fix, &Variant::name);
  if (other == all.end()) {
    other = std::ranges::find(all, plan.variant);
    other = other == all.end() ? std::ranges::find(all, "textbook", &Variant::name)
                               : other + (other == all.begin() ? 1 : -1);
  }
  const Rect left = area.cut_left(std::round(area.width() / 2));
  fill(area.cut_left(1), palette().border);
  if (const Variant* chosen = draw_side(frame, left, "Compared variant", **other, *plan.variant, all))
    frame.view.compared_variant = chosen->name;
  if (const Variant* chosen =
          draw_side(frame, area, "Selected variant", *plan.variant, **other, variants_for(plan.job))) {
    frame.send(command::SelectVariant{chosen->name});
  }
}

}  // namespace warpglass::gui
