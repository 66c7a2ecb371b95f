#include "app/gui/kit/slider.hpp"
#include "app/gui/panels/panels.hpp"
#include "core/base/text.hpp"
#include "core/run/launch_check.hpp"

namespace warpglass::gui {
namespace {

// Returns whether the user changed the value.
bool count_slider(Frame& frame, Rect& area, const SliderSpec& spec, unsigned& value, std::string_view help) {
  Rect row = area.cut_top(px(30));
  const SliderChange change = slider(row, spec, value);
  tooltip(row.cut_left(px(66)), help);
  if (!change.error.empty()) frame.send(command::ShowError{change.error});
  if (change.value) value = static_cast<unsigned>(*change.value);
  return change.value.has_value();
}

SliderSpec axis_spec(const char* name, unsigned min, unsigned max, unsigned value) {
  // A fixed axis stays movable while its value is another, so that the user can put it right.
  return {.name = name,
          .min = static_cast<double>(min),
          .max = static_cast<double>(max),
          .doubling = true,
          .enabled = min < max || value != min};
}

void block_sliders(Frame& frame, Rect& area, LaunchRequest& launch) {
  const Plan& plan = *frame.lab.plan;
  const LaunchRules& rules = plan.variant->spec.rules;
  const Dim3 most = plan.backend->info().limits.block;
  Dim3 block = plan.block();
  constexpr const char* help =
      "blockDim: the threads of a block. They run on one SM (streaming multiprocessor), in warps of 32, and can share memory.";
  count_slider(frame, area,
               axis_spec("Block x", rules.min_block.x, std::min(rules.max_block.x, most.x), block.x), block.x,
               help);
  count_slider(frame, area,
               axis_spec("Block y", rules.min_block.y, std::min(rules.max_block.y, most.y), block.y), block.y,
               help);
  if (block.x != plan.block().x && rules.block_x_multiple > 1) {
    // Dragging and the wheel move between the widths that the kernel takes.
    const unsigned step = rules.block_x_multiple;
    const unsigned nearest = std::max(step, (block.x + step / 2) / step * step);
    if (ImGui::GetIO().MouseWheel != 0)
      block.x = std::max(step, block.x > plan.block().x ? nearest + step : nearest - step);
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) block.x = nearest;
  }
  if (block != plan.block()) launch.block = block;
}

void grid_sliders(Frame& frame, Rect& area, LaunchRequest& launch, Dim3 grid) {
  const Plan& plan = *frame.lab.plan;
  const Dim3 most = plan.variant->spec.rules.max_grid;
  const Size size = plan.operation->takes_arrays() ? plan.inspected_size() : plan.size;
  const bool linear =
      plan.variant->spec.strides || plan.variant->spec.footprint.shape == Footprint::Shape::run;
  const auto widest = static_cast<unsigned>(linear ? size.pixels() / warp_size : size.width);
  constexpr const char* help =
      "gridDim: the blocks of the launch. When it is automatic, the variant's own code chooses it.";

  SliderSpec x = axis_spec(
      "Grid x", 1,
      std::min(most.x, std::max({widest, 16U, plan.launches.empty() || plan.job.launch.grid ? 0 : grid.x})),
      grid.x);
  SliderSpec y =
      axis_spec("Grid y", 1, std::min(most.y, std::max(static_cast<unsigned>(size.height), 16U)), grid.y);
  x.automatic = y.automatic = !launch.grid;
  if (count_slider(frame, area, x, grid.x, help)) launch.grid = grid;
  if (count_slider(frame, area, y, grid.y, help)) launch.grid = grid;
}

void draw_summary(Rect area, const Plan& plan, const Launch& launch, std::size_t launches) {
  const ImU32 colour = plan.refusal ? palette().bad : palette().gpu;
  fill(area, palette().card, px(8));
  area = area.inset(px(10), px(8));
  const float line = area.height() / 3;
  const std::string text = plan.is_port() ? named_launch_text(plan, launch) : launch_text(launch);
  // Broken after the grid, which is the longer half.
  const std::size_t split = text.find(launch.grid.y == 1 && launch.grid.z == 1 ? ", " : "), ");
  const std::size_t second = text.find(' ', plan.is_port() ? text.find(" of ") : split);
  if (text_size(text, Font::code).x <= area.width()) {
    draw_text(area.cut_top(2 * line), text, {Font::code, colour});
  } else {
    draw_text(area.cut_top(line), text.substr(0, second), {Font::code, colour});
    draw_text(area.cut_top(line), "  " + text.substr(second), {Font::code, colour});
  }
  std::string count = counted(launch.threads(), "thread");
  count += launches > 1 ? fmt::format(", 1 of {} passes", launches)
                        : fmt::format(", {} a block", grouped(launch.block.count()));
  draw_text(area, count, muted());
}

}  // namespace

float launch_panel_height() { return px(28) + 5 * px(30) + px(8) + px(84); }

void launch_panel(Frame& frame, Rect& area) {
  const Plan& plan = *frame.lab.plan;
  Rect panel = area.cut_bottom(launch_panel_height());
  area.cut_bottom(px(8));
  Rect heading = draw_heading(panel, "LAUNCH");
  if (!plan.variant->takes_launch()) {
    draw_paragraph(panel,
                   plan.variant->spec.kind == Kind::library
                       ? "The library chooses its own blocks and grids."
                       : "A plain loop has no blocks and no grid to set.",
                   muted());
    return;
  }

  const std::vector<Launch>& launches = frame.lab.launches();
  if (plan.variant->own_launch) {
    if (!launches.empty())
      draw_summary(panel.cut_top(px(84)), plan, *main_launch_of(launches), launches.size());
    panel.cut_top(px(8));
    draw_paragraph(panel,
                   plan.operation->exercise ? "The exercise, or your host function, sets the launch."
                                            : "This file makes its own launch. Change it there.",
                   muted());
    return;
  }
  LaunchRequest launch = plan.job.launch;
  const Launch first =
      !launches.empty() ? *main_launch_of(launches) : Launch{"", launch.grid.value_or(Dim3{}), plan.block()};
  const Rect automatic = heading.cut_right(px(116));
  tooltip(automatic, "Lets the kernel's own host code choose a grid that covers the picture.");
  if (toggle(automatic, "Auto grid", !launch.grid)) {
    launch.grid = launch.grid ? std::nullopt : std::optional(first.grid);
  }
  block_sliders(frame, panel, launch);
  grid_sliders(frame, panel, launch, first.grid);
  const SliderSpec shared{.name = "Shared",
                          .max = static_cast<double>(plan.backend->info().limits.shared_bytes),
                          .doubling = true};
  count_slider(
      frame, panel, shared, launch.shared_bytes,
      "Bytes of dynamic shared memory per block. The more each block takes, the fewer fit on an SM at once. "
      "A kernel gets at least what it needs.");
  if (launch != LaunchRequest{} && button_at_right(heading, "Reset", Look::quiet)) launch = {};
  if (launch != plan.job.launch) frame.send(command::SetLaunch{launch});

  panel.cut_top(px(8));
  draw_summary(panel, plan, first, launches.size());
  const std::string rules = rules_text(plan.variant->spec.rules);
  tooltip(panel, "<<<grid, block, bytes of shared memory>>>" +
                     (rules.empty() ? "" : "\nThis kernel is written for " + rules + "."));
}

}  // namespace warpglass::gui
