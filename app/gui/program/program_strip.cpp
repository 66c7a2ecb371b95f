#include "app/gui/editor/code_editor.hpp"
#include "app/gui/panels/findings_look.hpp"
#include "app/gui/program/program_view.hpp"
#include "core/base/text.hpp"
#include "core/run/step_text.hpp"

namespace warpglass::gui {
namespace {

using StepKind = CapturedStep::Kind;

constexpr int most_lanes_on_show = 5;

float lane_height() { return px(26); }

// The host, and then the streams that are used.
std::vector<int> lanes_of(const Capture& capture) {
  std::vector<int> lanes{-1};
  for (const CapturedStep& step : capture.steps) {
    if (std::ranges::count(lanes, step.stream) == 0) lanes.push_back(step.stream);
  }
  if (lanes.size() == 1) lanes.push_back(0);
  std::ranges::sort(lanes);
  return lanes;
}

std::string label_of(const Capture& capture, const CapturedStep& step) {
  std::string label = printable(step.name);
  const std::string buffer = step.buffers.empty() ? "" : buffer_label(capture.buffers[step.buffers[0]]);
  if (step.kind == StepKind::allocation) label = "+" + buffer;
  if (step.kind == StepKind::release) label = "-" + buffer;
  if (step.kind == StepKind::fill) label = "set " + buffer;
  if (step.kind == StepKind::wait) label = "wait";
  return step.repeats > 1 ? fmt::format("{} ×{}", label, grouped(step.repeats)) : label;
}

ImU32 colour_of(const CapturedStep& step) {
  if (step.kind == StepKind::launch || step.kind == StepKind::library) return palette().gpu;
  return step.kind == StepKind::copy || step.kind == StepKind::fill ? palette().cpu : palette().muted;
}

// Work of different streams lies side by side, but a wait starts after all that was queued before it.
// Anything else follows what came before it.
std::vector<Rect> lay_out(const Capture& capture, const std::vector<int>& lanes) {
  std::vector<Rect> boxes;
  std::vector<float> lane_ends(lanes.size());
  float last_start = 0;
  float last_end = 0;
  for (const CapturedStep& step : capture.steps) {
    const auto lane = static_cast<std::size_t>(std::ranges::find(lanes, step.stream) - lanes.begin());
    const float earliest = step.kind == StepKind::wait ? last_start + px(8) : 0;
    const float in_stream =
        std::max({lane_ends[lane], lane_ends[0], lanes[1] == 0 ? lane_ends[1] : 0, earliest});
    const float start = step.stream > 0 ? in_stream : last_end;
    last_start = std::max(last_start, start);
    const float width = std::min(text_size(label_of(capture, step), Font::small).x, px(200)) + px(14);
    const float top = lane_height() * static_cast<float>(lane);
    boxes.push_back({{start, top + px(2)}, {start + width, top + lane_height() - px(2)}});
    lane_ends[lane] = start + width + px(4);
    last_end = std::max(last_end, lane_ends[lane]);
  }
  return boxes;
}

void draw_step(Frame& frame, std::size_t index, Rect box) {
  const ProgramState& program = frame.lab.program;
  const Capture& capture = *program.capture;
  const CapturedStep& step = capture.steps[index];
  const ScopedId id(&step);
  const std::string label = label_of(capture, step);
  const Touch state = touch(label, box);
  const bool chosen = program.step == index && !program.running;
  const ImU32 colour = colour_of(step);
  fill(box, chosen ? colour : blended(palette().panel, colour, state.hovered ? 0.35f : 0.16f), px(5));
  draw_text(box.inset(px(6), 0), label, {Font::small, chosen ? palette().on_accent : colour}, Align::centre);
  const bool is_at_fault = std::ranges::any_of(capture.findings, [&](const Finding& finding) {
    return finding.fails() &&
           (finding.line == step.line ||
            (step.kind == StepKind::launch && finding.message.starts_with("In " + step.name + ",")));
  });
  if (is_at_fault) outline(box, palette().bad, px(5), px(2));
  if (state.hovered)
    tooltip(box, fmt::format("{}\nLine {}{}{}", step_text(capture, step), step.line,
                             step.file.empty() ? "" : " of " + printable(step.file),
                             step.gpu_us > 0 ? fmt::format("; {} on {}", duration_text(step.gpu_us),
                                                           printable(capture.device))
                                             : ""));
  if (!state.clicked) return;
  frame.send(command::ChooseStep{index});
  if (const auto range = range_of({.message = "", .line = step.line, .file = step.file}, frame.lab.editor))
    frame.editor.reveal(TextRange::at(range->begin()));
}

}  // namespace

float program_strip_height(const Capture& capture) {
  return lane_height() *
             static_cast<float>(std::min<std::size_t>(lanes_of(capture).size(), most_lanes_on_show)) +
         ImGui::GetStyle().ScrollbarSize + px(2);
}

void program_strip(Frame& frame, Rect area) {
  const ProgramState& program = frame.lab.program;
  const std::vector<int> lanes = lanes_of(*program.capture);
  const std::vector<Rect> boxes = lay_out(*program.capture, lanes);
  const Rect names = area.cut_left(px(66));
  const float width =
      boxes.empty() ? 0 : std::ranges::max(boxes, {}, [](Rect box) { return box.max.x; }).max.x;
  float top = 0;
  {
    const ScrollArea scroll("strip", area, {width, lane_height() * static_cast<float>(lanes.size())});
    const ImVec2 origin = scroll.content.min;
    top = origin.y;
    if (ImGui::IsWindowHovered() && lanes.size() <= most_lanes_on_show)
      ImGui::SetScrollX(ImGui::GetScrollX() - ImGui::GetIO().MouseWheel * px(80));
    const std::size_t chosen = program.running ? boxes.size() - 1 : program.step.value_or(SIZE_MAX);
    if (ScrollArea::needs_placing({static_cast<float>(chosen % 100'000), width}) && chosen < boxes.size() &&
        (boxes[chosen].min.x < ImGui::GetScrollX() ||
         boxes[chosen].max.x > ImGui::GetScrollX() + area.width()))
      ImGui::SetScrollX(boxes[chosen].centre().x - area.width() / 2);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      const float middle = std::round(top + lane_height() * (static_cast<float>(lane) + 0.5f));
      fill({{area.min.x, middle}, {area.max.x, middle + 1}}, palette().border);
    }
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const Rect box{origin + boxes[i].min, origin + boxes[i].max};
      if (box.max.x > area.min.x && box.min.x < area.max.x) draw_step(frame, i, box);
    }
  }
  const ClipTo clip(names);
  for (Rect rows{{names.min.x, top}, names.max}; const int lane : lanes)
    draw_text(rows.cut_top(lane_height()),
              lane > 0 ? fmt::format("Stream {}", lane) : std::string(lane < 0 ? "Host" : "GPU"), faint());
}

}  // namespace warpglass::gui
