#include "app/gui/kit/code_view.hpp"
#include "app/gui/panels/panels.hpp"

namespace warpglass::gui {

void source_panel(Frame& frame, Rect area) {
  const Variant& variant = *frame.lab.plan->variant;
  const Rect row = area.cut_top(px(30)).inset(px(16), 0);
  draw_text(row, variant.spec.lesson, {Font::strong});
  tooltip(row, variant.path);
  code_view(area, "source", variant.source());
}

}  // namespace warpglass::gui
