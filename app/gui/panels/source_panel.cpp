#include "app/gui/kit/code_view.hpp"
#include "app/gui/panels/panels.hpp"

namespace warpglass::gui {

void source_panel(Frame& frame, Rect area) {
  const Variant& variant = *frame.lab.plan->variant;
  Rect row = area.cut_top(px(30)).inset(px(16), px(1));
  if (variant.takes_launch() && variant.text.empty() && button_at_right(row, "Edit a copy"))
    frame.send(command::NewKernel{true});
  draw_text(row, variant.spec.lesson, {Font::strong});
  tooltip(row, variant.path);
  code_view(area, "source", variant.source());
}

}  // namespace warpglass::gui
