#include "app/gui/kit/slider.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/video/video_panels.hpp"
#include "core/model/array_inputs.hpp"
#include "core/model/filter.hpp"

namespace warpglass::gui {
namespace {

std::vector<const Parameter*> parameters_with_controls(const Plan& plan) {
  const Operation& operation = *plan.operation;
  std::vector<const Parameter*> parameters;
  for (const Parameter& parameter : operation.parameters) {
    if (is_fixed_by(plan.job.arrays, operation, parameter.name) || operation.exercise) continue;
    // The picture itself is the control for a plane's place.
    if (!display_of(operation).plane || parameter.whole) parameters.push_back(&parameter);
  }
  return parameters;
}

void time_control(Frame& frame, Rect row, float label_width) {
  const Snapshot& lab = frame.lab;
  const ShownResult* moving = lab.video.on_show() != nullptr ? lab.shown() : lab.readings.frame.get();
  const Plan& shown = moving != nullptr && moving->plan->operation->moves() ? *moving->plan : *lab.plan;
  tooltip(
      row,
      "The time in seconds that is passed to the kernel. It stops while the lab is paused, and during a study.");
  draw_text(row.cut_left(label_width), time_setting, muted());
  if (button(row.cut_right(px(72)).inset(0, px(2)), lab.paused ? "Play" : "Pause"))
    frame.send(command::SetPaused{!lab.paused});
  draw_text(row.inset(px(2), 0), fmt::format("{:.2f} s", shown.work(nullptr, nullptr).setting(time_setting)),
            {Font::small_code, lab.time_runs() ? palette().gpu : palette().muted});
}

void setting_slider(Frame& frame, Rect row, const Parameter& parameter, float label_width) {
  const SliderSpec spec{
      .name = parameter.name.c_str(),
      .min = parameter.min,
      .max = parameter.max,
      .whole = parameter.whole,
      .doubling = parameter.whole && parameter.min > 0 && parameter.max > 100 * parameter.min,
      .unlimited = parameter.unlimited,
      .label_width = label_width};
  const SliderChange change = slider(row, spec, frame.lab.plan->work(nullptr, nullptr).setting(spec.name));
  if (change.value) frame.send(command::SetSetting{parameter.name, *change.value});
  if (!change.error.empty()) frame.send(command::ShowError{change.error});
  tooltip(row, parameter.help);
}

}  // namespace

float settings_height(const Frame& frame, std::size_t columns) {
  const std::size_t rows = (parameters_with_controls(*frame.lab.plan).size() + columns - 1) / columns;
  return px(30) * static_cast<float>(rows);
}

void settings_panel(Frame& frame, Rect& area, std::size_t columns, float most_height) {
  const Operation& operation = *frame.lab.plan->operation;
  const std::vector<const Parameter*> parameters = parameters_with_controls(*frame.lab.plan);
  if (parameters.empty()) return;
  const float height = settings_height(frame, columns);
  ScrollArea scroll("settings", area.cut_top(std::min(height, most_height) + 1), {0, height});
  const auto across = static_cast<float>(std::min(columns, parameters.size()));
  const float width = (scroll.content.width() + px(24)) / across - px(24);
  float label_width = px(66);
  for (const Parameter* parameter : parameters)
    label_width =
        std::max(label_width, std::min(text_size(parameter->name, Font::small).x + px(6), width * 0.36f));
  Rect row{};
  for (std::size_t i = 0; const Parameter* parameter : parameters) {
    if (i++ % columns == 0) row = scroll.content.cut_top(px(30));
    if (operation.moves() && parameter->name == time_setting) {
      time_control(frame, row.cut_left(width), label_width);
    } else {
      setting_slider(frame, row.cut_left(width), *parameter, label_width);
    }
    row.cut_left(px(24));
  }
}

void operation_panel(Frame& frame, Rect& area) {
  const Plan& plan = *frame.lab.plan;
  const ChainChoice& chain = frame.lab.chain;
  Rect heading =
      draw_heading(area, chain.is_chain() ? fmt::format("STAGE {}", chain.selected + 1) : "OPERATION");
  if (can_be_stage(*plan.operation))
    add_stage_button(frame, heading.cut_right(button_width("Add a stage")).inset(0, px(1)));
  if (begin_dropdown(area.cut_top(px(32)), "Operation", plan.job.op)) {
    for (const Operation* operation : operations_with_filter()) {
      if (menu_item(operation->name, nullptr, operation->name == plan.job.op,
                    !chain.is_chain() || can_be_stage(*operation)))
        frame.send(command::SelectOperation{operation->name});
      tooltip({ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}, operation->summary);
    }
    ImGui::EndPopup();
  }
  area.cut_top(px(6));
  draw_paragraph(area, plan.operation->summary, muted());
  area.cut_top(px(4));
  settings_panel(frame, area, 1, px(180));
  area.cut_top(px(4));
}

}  // namespace warpglass::gui
