// One buffer, before and after a launch.
#include "app/gui/kit/landmarks.hpp"
#include "app/gui/panels/inspector_overlay.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/placement.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "app/gui/program/program_view.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

using BufferStyle = BufferView::Style;

struct Contents {
  const BufferView* view;
  std::string_view before;
  std::string_view after;
  std::string after_name;

  [[nodiscard]] std::size_t count() const { return view->count(before.size()); }
};

float least_cell() { return px(36); }

void draw_cell_numbers(const Placement& place, const BufferView& view, std::string_view bytes,
                       const Image& colours) {
  const Rect shown = place.visible();
  if (place.zoom < least_cell() || shown.width() <= 0) return;
  const ClipTo clip(shown);
  const Font face = place.zoom > px(110) ? Font::code : Font::small_code;
  const int characters = static_cast<int>((place.zoom - px(4)) / text_size("0", face).x);
  const PixelAt first = place.pixel_at(shown.min);
  const PixelAt last = place.pixel_at(shown.max);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      const std::size_t index = static_cast<std::size_t>(y) * view.columns + static_cast<std::size_t>(x);
      if (index >= view.count(bytes.size())) break;
      const Rect cell = place.on_screen(x, y, 1, 1);
      const Pixel p = colours.row(y)[x];
      outline({cell.min, cell.max + ImVec2(1, 1)}, faded(palette().stage, 0.6f));
      std::string text;
      for (int digits = 7; digits > 0 && (text.empty() || std::ssize(text) > characters); --digits)
        text = view.text(bytes, index, digits);
      draw_text(
          cell, text,
          {face, 3 * p.r + 6 * p.g + p.b > 1300 ? IM_COL32(0, 0, 0, 230) : IM_COL32(255, 255, 255, 235)},
          Align::centre);
    }
  }
}

void draw_value_under(Rect stage, const Contents& contents, std::size_t index, const std::string& place) {
  if (index >= contents.count()) return;
  const std::string before = contents.view->text(contents.before, index, 9);
  const std::string after = contents.view->text(contents.after, index, 9);
  draw_chip({stage.min.x + px(10), stage.max.y - px(8)}, {0, 1},
            fmt::format("[{}]{}  {}", index, place, before == after ? after : before + " becomes " + after),
            IM_COL32_WHITE, Font::small_code);
}

std::string end_of_scale(double value) {
  return std::abs(value) >= 1000 && std::abs(value) < 1e9 ? fmt::format("{:.0f}", value)
                                                          : fmt::format("{:.4g}", value);
}

void draw_scale(Rect row, const BufferView& view) {
  if (view.type == ValueType::rgba) return;
  row.cut_right(draw_text(row, end_of_scale(view.high), muted(), Align::right) + px(6));
  const Rect bar = row.cut_right(px(80)).inset(0, px(7));
  constexpr int steps = 20;
  for (int i = 0; i < steps; ++i) {
    const auto edge = [&](int step) {
      return std::round(bar.min.x + bar.width() * static_cast<float>(step) / steps);
    };
    const int gray = 255 * i / (steps - 1);
    fill({{edge(i), bar.min.y}, {edge(i + 1), bar.max.y}}, view.style == BufferStyle::picture
                                                               ? IM_COL32(gray, gray, gray, 255)
                                                               : ink_of(heat_colour(i / (steps - 1.0))));
  }
  row.cut_right(px(6));
  draw_text(row, end_of_scale(view.low), muted(), Align::right);
}

// Each column of the screen spans the values that fall into it, or a sample of them.
void draw_curve(const Placement& place, const BufferView& view, std::string_view bytes, ImU32 colour) {
  const Rect plot = place.area;
  const auto y_of = [&](double value) {
    const double share =
        view.high > view.low ? (value / 2 - view.low / 2) / (view.high / 2 - view.low / 2) : 0.5;
    return plot.max.y - plot.height() * static_cast<float>(std::clamp(share, 0.0, 1.0));
  };
  const auto count = static_cast<double>(view.count(bytes.size()));
  const double each = std::max(1 / place.zoom, 1.0);
  const auto first =
      static_cast<std::size_t>(std::max(0.0, (plot.min.x - place.origin_x) / place.zoom - 1) / each);
  std::optional<ImVec2> last;
  for (std::size_t column = first; static_cast<double>(column) * each < count; ++column) {
    const double begin = static_cast<double>(column) * each;
    const float x = place.on_screen(begin + 0.5, 0).x;
    for (int sample = 0; sample < std::min(each, 24.0); ++sample) {
      const double value = view.value(
          bytes, static_cast<std::size_t>(std::min(begin + sample * std::max(each / 24, 1.0), count - 1)));
      if (!std::isfinite(value)) continue;
      const ImVec2 point{x, y_of(value)};
      if (last && sample > 0 && std::abs(point.y - last->y) < 1) continue;
      if (last) draw_line(*last, point, colour, px(each > 1 ? 1.2f : 2));
      if (place.zoom > px(8)) draw_dot(point, px(3), colour);
      last = point;
    }
    if (x > plot.max.x) break;
  }
}

void line_stage(ViewState& view, const Contents& contents, Rect area) {
  const Rect whole = area;
  Rect key = area.cut_top(px(26)).inset(px(14), 0);
  Rect indices = area.cut_bottom(px(24));
  const Rect values = area.cut_left(px(74)).inset(px(8), 0);
  area = area.inset(0, px(8));
  area.cut_right(px(14));
  const Size size{static_cast<int>(contents.count()), 1};
  const auto placed = [&] {
    Camera camera = view.camera;
    const double whole_line = area.width() / size.width;
    if (camera.zoom.value_or(0) <= whole_line) camera = {whole_line};
    return place(area, size, camera);
  };
  steer_camera(view, placed(), area.centre(), whole);
  const Placement line = placed();
  const bool changes = contents.before != contents.after;
  if (changes) key.cut_left(draw_text(key, "Before", muted()) + px(16));
  draw_text(key, changes ? contents.after_name : "This launch leaves it as it is",
            {Font::small, palette().gpu});
  for (const auto& [y, value] :
       {std::pair{area.min.y, contents.view->high}, {area.max.y, contents.view->low}}) {
    fill({{area.min.x, y}, {area.max.x, y + 1}}, palette().border);
    draw_text(ImVec2(values.max.x, y), end_of_scale(value), faint(), Align::right);
  }
  indices = {{area.min.x, indices.min.y}, {area.max.x, indices.max.y}};
  draw_text(indices, grouped(line.pixel_at(area.min).x), faint());
  draw_text(indices, grouped(line.pixel_at(area.max).x), faint(), Align::right);
  mark_control("After", area);
  {
    const ClipTo clip(area.inset(0, -px(6)));
    if (changes) draw_curve(line, *contents.view, contents.before, palette().faint);
    draw_curve(line, *contents.view, contents.after, palette().gpu);
  }
  if (const ImVec2 pointer = ImGui::GetIO().MousePos; ImGui::IsWindowHovered() && area.contains(pointer))
    draw_value_under(whole, contents, static_cast<std::size_t>(line.pixel_at(pointer).x), "");
}

// A new shape starts as a whole, or for cells at its first numbers.
void frame_camera(ProgramView& own, const BufferView& view, Size size, Rect half) {
  if (std::exchange(own.framed, {size, view.style}) == std::tuple(size, view.style)) return;
  own.view.camera = {};
  own.view.inspected.reset();
  own.view.inspection_held = false;
  const double zoom = px(58);
  if (view.style != BufferStyle::cells || place(half, size, {}).zoom >= least_cell()) return;
  own.view.camera = {zoom, std::min(0.5, half.width() / 2 / zoom / size.width),
                     std::min(0.5, half.height() / 2 / zoom / size.height)};
}

void grid_stage(Frame& frame, Frame* rerun, const Contents& contents, const Image& after, Rect area) {
  ProgramView& own = frame.program;
  const Image& before = frame.lab.program.before;
  const Rect whole = area;
  Rect titles = area.cut_top(px(26));
  const bool changes = contents.before != contents.after;
  const Rect left = area.cut_left(changes ? std::round(area.width() / 2) : 0).inset(px(2), 0);
  const Rect right = area.inset(px(2), 0);
  const ImVec2 pointer = ImGui::GetIO().MousePos;
  const Rect under = changes && left.contains(pointer) ? left : right;
  const bool clicked =
      steer_camera(own.view, place(under, before.size(), own.view.camera), under.centre(), whole);
  const auto draw_side = [&](Rect side, const char* name, ProgramView::Picture& picture, const Image& image,
                             std::string_view bytes) {
    const Placement placed = place(side, image.size(), own.view.camera);
    frame.panes.push_back(pane_of(placed, picture.texture_of(image)));
    mark_control(name, placed.visible());
    draw_cell_numbers(placed, *contents.view, bytes, image);
    return placed;
  };
  if (changes) {
    draw_text(titles.cut_left(left.width() + px(4)).inset(px(14), 0), "Before", muted());
    draw_side(left, "Before", own.before, before, contents.before);
  }
  draw_text(titles.inset(px(14), 0), changes ? contents.after_name : "This launch leaves it as it is",
            {Font::small, palette().gpu});
  draw_scale(titles.inset(px(14), 0), *contents.view);
  const Placement placed = draw_side(right, "After", own.after, after, contents.after);

  const Placement pointed = place(under, before.size(), own.view.camera);
  std::optional<PixelAt> at;
  if (ImGui::IsWindowHovered() && pointed.visible().contains(pointer)) at = pointed.pixel_at(pointer);
  if (rerun != nullptr && own.view.shows(Tab::inspect)) {
    // A new lab has not been told which value to inspect.
    if (std::exchange(own.inspected_plan, rerun->lab.plan->id) != rerun->lab.plan->id)
      rerun->send(command::Inspect{own.view.inspected});
    point_inspector(*rerun, at, clicked, before.size());
    if (const auto& found = rerun->lab.studies.inspection.answer) draw_threads(placed, *found);
  }
  if (at)
    draw_value_under(
        whole, contents,
        static_cast<std::size_t>(at->y) * contents.view->columns + static_cast<std::size_t>(at->x),
        fmt::format(" row {}, column {}", at->y, at->x));
}

const char* why_no_buffer(const ProgramState& program) {
  if (program.running) return "Its buffers appear here once it has ended.";
  if (!program.capture || program.capture->launches == 0)
    return program.capture ? "It has launched no kernel." : "Its launches and buffers appear here.";
  if (!program.step) return "The memory of its launches was not kept.";
  const CapturedStep& step = program.capture->steps[*program.step];
  if (step.kind != CapturedStep::Kind::launch) return "Choose a launch to see its buffers before and after.";
  if (step.saved.empty()) return "The memory of this launch was not kept. There is room for 256 MB in all.";
  return step.saved[program.saved].buffers.empty() ? "This launch has no buffer." : "";
}

}  // namespace

void buffer_stage(Frame& frame, Frame* rerun, Rect area) {
  const ProgramState& program = frame.lab.program;
  frame.stage = area;
  if (!program.launch) {
    draw_text(area, why_no_buffer(program), muted(Font::body), Align::centre);
    return;
  }
  const ChosenLaunch& chosen = *program.launch;
  ProgramView& own = frame.program;
  frame_camera(own, chosen.view, program.before.size(),
               {area.min, area.min + ImVec2(area.width() / 2, area.height() - px(26))});
  if (rerun != nullptr && replay_stage(*rerun, area)) return;
  const Result* again =
      rerun != nullptr && rerun->lab.plan->job.launch != LaunchRequest{} ? rerun->lab.shown() : nullptr;
  if (again != nullptr && !again->rerun) again = nullptr;
  const Contents contents{&chosen.view, chosen.before(),
                          again != nullptr ? again->rerun->bytes : chosen.after(),
                          again != nullptr ? "After your launch" : "After"};
  const ClipTo clip(area);
  if (chosen.view.style == BufferStyle::line && !own.view.shows(Tab::inspect)) {
    line_stage(own.view, contents, area);
  } else {
    grid_stage(frame, rerun, contents, again != nullptr ? again->outputs.picture() : program.after, area);
  }
}

}  // namespace warpglass::gui
