#include "app/gui/kit/slider.hpp"
#include "app/gui/panels/panels.hpp"

namespace warpglass::gui {

void operation_panel(Frame& frame, Rect& area) {
  const Plan& plan = *frame.lab.plan;
  draw_heading(area, "OPERATION");
  if (begin_dropdown(area.cut_top(px(32)), "Operation", plan.job.op)) {
    for (const Operation* operation : operations()) {
      if (menu_item(operation->name, nullptr, operation == plan.operation))
        frame.send(command::SelectOperation{operation->name});
      tooltip({ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}, operation->summary);
    }
    ImGui::EndPopup();
  }
  area.cut_top(px(6));
  draw_paragraph(area, plan.operation->summary, muted());
  area.cut_top(px(4));

  for (std::size_t i = 0; i < plan.settings.size(); ++i) {
    const Parameter& parameter = plan.operation->parameters[i];
    // The picture itself is the control for these.
    if (display_of(*plan.operation).plane && !parameter.whole) continue;
    const Rect row = area.cut_top(px(30));
    const SliderSpec spec{.name = parameter.name.c_str(),
                          .min = parameter.min,
                          .max = parameter.max,
                          .whole = parameter.whole,
                          .doubling = parameter.whole && parameter.max > 100};
    const SliderChange change = slider(row, spec, plan.settings[i].value);
    if (change.value) frame.send(command::SetSetting{parameter.name, *change.value});
    if (!change.error.empty()) frame.send(command::ShowError{change.error});
    tooltip(row, parameter.help);
  }
  area.cut_top(px(4));
}

}  // namespace warpglass::gui
