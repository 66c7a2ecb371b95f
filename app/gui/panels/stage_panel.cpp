#include "app/gui/arrays/array_stage.hpp"
#include "app/gui/exercise/exercise_view.hpp"
#include "app/gui/kit/landmarks.hpp"
#include "app/gui/panels/findings_look.hpp"
#include "app/gui/panels/inspector_overlay.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/stage_overlays.hpp"
#include "app/gui/presenter.hpp"
#include "app/gui/video/video_panels.hpp"

namespace warpglass::gui {
namespace {

// The input and the output, each with the part of the stage that shows it.
struct Scene {
  CompareMode mode;
  Placement input;
  Placement output;
  const Result* result;  // null when only the input is shown
};

Scene arrange(const Frame& frame, Rect stage) {
  const Size in = frame.lab.input().size();
  const Camera& camera = frame.view.camera;
  const Result* result = frame.presenter.output() != nullptr && frame.lab.plan->operation->yields_picture()
                             ? frame.lab.shown()
                             : nullptr;
  Scene scene{frame.view.mode, place(stage, in, camera), place(stage, in, camera), result};
  if (result == nullptr) return scene;
  // The wipe's handle would be in the inspector's way.
  if (frame.view.shows(Tab::inspect) && scene.mode == CompareMode::wipe) scene.mode = CompareMode::output;

  if (display_of(*result->plan->operation).plane) scene.mode = CompareMode::output;  // it has no input
  // Pictures of different shapes cannot be laid over each other.
  if (result->plan->operation->transposes || result->plan->output_size != in)
    scene.mode = CompareMode::side_by_side;
  if (scene.mode == CompareMode::side_by_side) {
    Rect right = stage;
    const Rect left = right.cut_left(std::round(stage.width() / 2));
    scene.input = place(left.inset(1, 0), in, camera);
    scene.output = place(right.inset(1, 0), result->outputs.picture().size(), camera);
  } else if (scene.mode == CompareMode::wipe) {
    scene.input.area.max.x = scene.output.area.min.x =
        std::round(stage.min.x + stage.width() * frame.view.wipe);
  } else {
    scene.input.area.max.x = stage.min.x;
  }
  return scene;
}

bool steer(ViewState& view, const Scene& scene, Rect stage) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool apart = scene.result != nullptr && scene.mode == CompareMode::side_by_side;
  const Placement& under = apart && scene.output.area.contains(io.MousePos) ? scene.output : scene.input;
  const ImVec2 middle = apart ? under.area.centre() : stage.centre();

  if (scene.result != nullptr && scene.mode == CompareMode::wipe) {
    const float x = scene.output.area.min.x;
    const Touch handle =
        touch("Wipe handle", Rect{{x - px(12), stage.min.y}, {x + px(12), stage.max.y}}.within(stage));
    if (handle.hovered || handle.held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (handle.held) view.wipe = std::clamp((io.MousePos.x - stage.min.x) / stage.width(), 0.0f, 1.0f);
  }
  return steer_camera(view, under, middle, stage);
}

void draw_wipe_handle(float x, Rect picture) {
  fill({{x - 1, picture.min.y}, {x + 1, picture.max.y}}, IM_COL32_WHITE);
  const ImVec2 centre{x, picture.centre().y};
  draw_dot(centre, px(16), IM_COL32(0, 0, 0, 70));
  draw_dot(centre, px(14), IM_COL32_WHITE);
  for (const float side : {-1.0f, 1.0f}) {
    const ImVec2 base = centre + ImVec2(side * px(3), 0);
    ImGui::GetWindowDrawList()->AddTriangleFilled(base - ImVec2(0, side * px(5)),
                                                  base + ImVec2(side * px(6), 0),
                                                  base + ImVec2(0, side * px(5)), IM_COL32(20, 24, 33, 255));
  }
}

void draw_label(const Placement& place, std::string_view text, Align side) {
  const Rect shown = place.visible();
  if (shown.width() < text_size(text, Font::small).x + px(40)) return;
  const bool left = side == Align::left;
  draw_chip({left ? shown.min.x + px(10) : shown.max.x - px(10), shown.min.y + px(10)},
            {left ? 0.0f : 1.0f, 0}, text);
}

void draw_output(Frame& frame, const Scene& scene, Rect stage) {
  const Result& result = *scene.result;
  render::Pane& pane = frame.panes.emplace_back(pane_of(scene.output, frame.presenter.output()));
  if (result.verdict.unwritten != 0) pane.poison = result.poison;
  if (scene.mode == CompareMode::difference) {
    pane.minus = frame.presenter.input();
  } else {
    draw_pixel_values(scene.output, result.outputs.picture(), result.poison);
  }
  Placement marked = scene.output;
  if (scene.mode != CompareMode::side_by_side) marked.area = stage;
  draw_finding_marks(frame, marked);
  if (frame.view.block_grid) {
    const std::string caption = draw_block_grid(scene.output, *result.plan);
    draw_chip(stage.max - ImVec2(px(12), px(scene.mode == CompareMode::difference ? 78 : 12)), {1, 1},
              caption);
  }
  if (scene.mode == CompareMode::difference) draw_difference_legend(stage);
  if (scene.mode == CompareMode::wipe) {
    Placement whole = scene.output;
    whole.area = stage;
    draw_wipe_handle(scene.output.area.min.x, whole.visible());
  }
  const bool emulated = result.plan->backend->info().processor == Processor::emulated_gpu;
  const std::string& variant = result.plan->job.variant;
  const std::string what = "Output of " + (variant == users_variant ? "your kernel" : variant) +
                           (scene.mode == CompareMode::difference ? " against input, largest channel" : "");
  const std::string how = emulated ? " (emulated)" : "";
  const bool fits = text_size(what + how, Font::small).x + px(44) <= scene.output.visible().width();
  draw_label(scene.output, (fits ? what : "Output") + how, Align::right);
  if (!frame.lab.shown_is_stale()) return;
  fill(scene.output.visible(), faded(palette().stage, 0.45f));
  draw_chip({stage.centre().x, stage.min.y + px(56)}, {0.5f, 0}, "Stale: the last good picture",
            IM_COL32(247, 207, 82, 255), Font::strong);
}

void inspect(Frame& frame, const Scene& scene, Rect stage, bool clicked) {
  const bool apart = scene.result != nullptr && scene.mode == CompareMode::side_by_side;
  Placement inspected = scene.output;
  if (!apart) inspected.area = stage;
  const ImVec2 pointer = ImGui::GetIO().MousePos;
  std::optional<PixelAt> at;
  if (inspected.visible().contains(pointer)) at = inspected.pixel_at(pointer);
  if (apart && scene.input.visible().contains(pointer)) {
    at = scene.input.pixel_at(pointer);
    if (frame.lab.plan->operation->transposes) std::swap(at->x, at->y);
  }
  point_inspector(frame, ImGui::IsWindowHovered() ? at : std::nullopt, clicked, inspected.size);
  draw_inspection(frame, inspected, stage);
}

}  // namespace

void stage_panel(Frame& frame, Rect area) {
  if (display_of(*frame.lab.plan->operation).histograms && !frame.view.shows(Tab::inspect)) {
    Rect strip = area.cut_bottom(std::min(px(116), area.height() / 3)).inset(px(12), px(4));
    if (const ShownResult* result = frame.lab.shown(); result != nullptr && result->histograms.size() == 2) {
      draw_histogram(strip.cut_left(strip.width() / 2 - px(6)), result->histograms[0], "Luma of the input",
                     palette().muted);
      strip.cut_left(px(12));
      draw_histogram(strip, result->histograms[1], "Luma of the output", processor_colour(*result->plan));
    }
  }
  if (frame.presenter.input() == nullptr) return;
  const ClipTo clip(area);
  const bool clicked = steer(frame.view, arrange(frame, area), area);
  const Scene scene = arrange(frame, area);
  frame.view.zoom_on_screen = scene.input.zoom;
  mark_control("Input picture", scene.input.visible());
  mark_control("Output picture", scene.output.visible());

  frame.panes.push_back(pane_of(scene.input, frame.presenter.input()));
  draw_pixel_values(scene.input, frame.lab.input(), std::nullopt);
  const ChainChoice& chain = frame.lab.chain;
  draw_label(scene.input,
             chain.selected > 0 && !frame.lab.video.running
                 ? "Input, from " + chain.stages[chain.selected - 1].job.op
                 : "Input",
             Align::left);
  if (scene.result != nullptr) draw_output(frame, scene, area);

  if (frame.view.shows(Tab::inspect)) {
    inspect(frame, scene, area, clicked);
    return;
  }
  if (!ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem)) return;
  const ImVec2 pointer = ImGui::GetIO().MousePos;
  const bool on_output = scene.result != nullptr && scene.output.visible().contains(pointer);
  const Placement& under = on_output ? scene.output : scene.input;
  if (!under.visible().contains(pointer)) return;
  const PixelAt at = under.pixel_at(pointer);
  if (under.zoom >= 8) outline(under.on_screen(at.x, at.y, 1, 1), IM_COL32_WHITE, 0, px(2));
  draw_readout(area, frame.lab, at, on_output);
}

bool explores_plane(const Frame& frame) {
  const Plan& plan = *frame.lab.plan;
  const bool looks_inside = frame.view.shows(Tab::replay) || frame.view.shows(Tab::inspect);
  return display_of(*plan.operation).plane && (plan.variant->spec.nested || !looks_inside);
}

void stage(Frame& frame, Rect area) {
  const Operation& operation = *frame.lab.plan->operation;
  if (frame.lab.chain.is_chain() && area.height() > px(200)) chain_row(frame, area.cut_top(px(58)));
  if (frame.lab.picture.clip && operation.takes_picture() && operation.reads_input)
    transport_bar(frame, area.cut_bottom(px(44)));
  frame.stage = area;
  if (frame.lab.video.lanes.size() > 1) {
    race_stage(frame, area);
    return;
  }
  const bool on_plane = explores_plane(frame);
  if (!on_plane) frame.view.plane_on_show = 0;
  if (operation.exercise && frame.lab.editor.exercise && !frame.view.shows(Tab::inspect)) {
    if (!replay_stage(frame, area)) exercise_stage(frame, area);
  } else if (operation.takes_arrays()) {
    if (!replay_stage(frame, area)) array_stage(frame, area);
  } else if (!operation.takes_picture()) {
    numbers_panel(frame, area);
  } else if (on_plane) {
    plane_stage(frame, area);
  } else if (!replay_stage(frame, area)) {
    (operation.yields_picture() || frame.view.shows(Tab::inspect) ? stage_panel : numbers_panel)(frame, area);
  }
}

}  // namespace warpglass::gui
