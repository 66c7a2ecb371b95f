#include "app/gui/kit/code_view.hpp"
#include "app/gui/panels/panels.hpp"

namespace warpglass::gui {

void source_panel(Frame& frame, Rect area) {
  const Variant& variant = *frame.lab.plan->variant;
  Rect row = area.cut_top(px(30)).inset(px(16), px(1));
  const std::string& backend = frame.lab.plan->job.backend;
  if (variant.can_be_copied() && !variant.spec.nested && !frame.lab.plan->is_port() &&
      button_at_right(row, "Edit a copy"))
    frame.send(command::CopyKernel{});
  if (variant.spec.kind == Kind::trap && button_at_right(row, "Beside its fix")) {
    frame.view.compared_variant.clear();
    frame.view.show(Tab::compare);
  }
  draw_text(row, variant.lesson(backend), {Font::strong});
  tooltip(row, frame.lab.plan->is_port() ? variant.ports.at(backend).path : variant.path);
  code_view(area, "source", variant.source(backend));
}

}  // namespace warpglass::gui
