#include "app/gui/arrays/array_stage.hpp"

#include "app/gui/arrays/array_overlays.hpp"
#include "app/gui/kit/landmarks.hpp"
#include "app/gui/panels/inspector_overlay.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/stage_overlays.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/model/array_inputs.hpp"

namespace warpglass::gui {
namespace {

struct ArrayPane {
  std::string name;
  const ArrayView* view;  // of a sparse matrix: its values
  Shape shape;
  bool is_sparse = false;
  Placement place{};

  [[nodiscard]] int own_width() const { return static_cast<int>(shape.back()); }
  [[nodiscard]] Size drawn_size() const {
    return is_sparse ? Size{own_width(), static_cast<int>(shape[0])} : view->size;
  }
};

// The inputs, and last the output.
std::vector<ArrayPane> panes_of(const Snapshot& lab, const ShownResult& result) {
  const Operation& operation = *result.plan->operation;
  const Settings& lengths = *result.plan->values;
  std::vector<ArrayPane> panes;
  for (const std::string& name : input_names(operation)) {
    const auto buffers = buffers_given_as(operation, name);
    const ArrayView& view = result.arrays[static_cast<std::size_t>(buffers.back() - operation.inputs.data())];
    ArrayPane& pane =
        panes.emplace_back(ArrayPane{name, &view, view.buffer.type().shape, buffers.size() > 1});
    if (pane.is_sparse)
      pane.shape = {static_cast<std::size_t>(lengths.at("rows")),
                    static_cast<std::size_t>(lengths.at("columns"))};
  }
  const ArrayView& output = result.arrays.back();
  panes.push_back(
      {"out", lab.readings.melt ? &lab.readings.melt->view : &output, output.buffer.type().shape});
  return panes;
}

void draw_title(Frame& frame, Rect row, const ArrayPane& pane, const Plan& plan) {
  const auto given = plan.job.arrays.find(pane.name);
  row.cut_left(draw_text(row, pane.name,
                         {Font::strong, pane.name == "out" ? processor_colour(plan) : palette().text}) +
               px(8));
  if (pane.name != "out" && row.width() > px(120)) {
    const bool is_given = given != plan.job.arrays.end();
    if (button(row.cut_right(button_width("Open…")).inset(0, px(2)), is_given ? "Close" : "Open…",
               Look::quiet)) {
      if (is_given) frame.send(command::CloseArray{pane.name});
      frame.view.dialog = is_given ? Dialog::none : Dialog::open_array;
      frame.view.array_to_open = pane.name;
    }
  }
  std::string text = with_times_sign(array_shape_text(pane.shape));
  if (given != plan.job.arrays.end()) text += ", " + display_name(given->second.path);
  if (pane.name == "out" && display_of(*plan.operation).melts) {
    const auto& melt = frame.lab.readings.melt;
    text = melt ? fmt::format("melting, step {}. Pause for the checked result", grouped(melt->steps))
                : "after " + counted(plan.values->at("steps"), "step");
  }
  draw_text(row, text, muted());
}

void draw_range(Rect row, const ArrayPane& pane) {
  const ArrayView& view = *pane.view;
  if (pane.is_sparse) {
    draw_text(row, fmt::format("{} stored", counted(static_cast<double>(view.count), "number")), faint(),
              Align::centre);
    return;
  }
  row = row.inset(std::max(0.0f, (row.width() - px(250)) / 2), 0);
  const auto end = [](double value) {
    return std::abs(value) >= 1000 && std::abs(value) < 1e9 ? grouped(value) : fmt::format("{:.3g}", value);
  };
  row.cut_left(draw_text(row, end(view.low), faint()) + px(6));
  row.cut_right(draw_text(row, end(view.high), faint(), Align::right) + px(6));
  const Rect bar = row.inset(0, px(8));
  constexpr int steps = 32;
  const auto edge = [&](int step) {
    return std::round(bar.min.x + bar.width() * static_cast<float>(step) / steps);
  };
  for (int i = 0; i < steps && bar.width() > 0; ++i)
    fill({{edge(i), bar.min.y}, {edge(i + 1), bar.max.y}}, ink_of(view.colour_at(i / (steps - 1.0))));
}

// A sum, or the bars of a histogram.
void draw_accumulated(Rect area, const ArrayView& view, const Plan& plan) {
  if (view.count == 1) {
    area = area.inset(0, std::max(0.0f, (area.height() - px(130)) / 2));
    fill(area, palette().panel, px(9));
    const auto sum = view.value(0);
    draw_text(area.centre() - ImVec2(0, px(22)), "The sum", muted(Font::body), Align::centre);
    draw_text(area.centre() + ImVec2(0, px(12)), sum ? fmt::format("{:.7g}", *sum) : "never written",
              {Font::large, processor_colour(plan)}, Align::centre);
    return;
  }
  Histogram counts{};
  for (std::size_t bin = 0; bin < counts.size(); ++bin)
    counts[bin] = static_cast<std::size_t>(std::max(0.0, view.value(bin).value_or(0)));
  draw_histogram(area, counts, "The value of a byte", processor_colour(plan), "byte");
  const Rect bars = area.inset(px(10), 0);
  const int bin =
      std::clamp(static_cast<int>((ImGui::GetIO().MousePos.x - bars.min.x) / bars.width() * 256), 0, 255);
  tooltip(area, fmt::format("out[{}] is {}", bin,
                            grouped(static_cast<double>(counts[static_cast<std::size_t>(bin)]))));
}

// Returns whether it was clicked.
bool draw_pane(Frame& frame, Rect area, ArrayPane& pane, const ShownResult& result) {
  ViewState& view = frame.view;
  if (pane.is_sparse) std::swap(view.camera, frame.arrays.sparse_camera);
  const bool clicked = steer_camera(view, place(area, pane.drawn_size(), view.camera), area.centre(), area);
  pane.place = place(area, pane.drawn_size(), view.camera);
  if (pane.is_sparse) {
    std::swap(view.camera, frame.arrays.sparse_camera);
    draw_sparse_matrix(frame, pane.place, std::span(result.arrays).subspan(1, 3));
  } else {
    view.zoom_on_screen = pane.place.zoom;
    draw_heat_map(frame, pane.place, *pane.view);
  }
  mark_control("Array " + pane.name, pane.place.visible());
  return clicked;
}

// In the array's own rows and columns.
std::optional<PixelAt> cell_under_pointer(const ArrayPane& pane) {
  const ImVec2 pointer = ImGui::GetIO().MousePos;
  if (pane.is_sparse || !ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) ||
      !pane.place.visible().contains(pointer))
    return std::nullopt;
  const PixelAt at = pane.place.pixel_at(pointer);
  const int index = at.y * pane.place.size.width + at.x;
  if (std::cmp_greater_equal(index, pane.view->count)) return std::nullopt;
  return PixelAt{index % pane.own_width(), index / pane.own_width()};
}

std::string mark_cell(const ArrayPane& pane, PixelAt cell) {
  const int index = cell.y * pane.own_width() + cell.x;
  const int line = index / pane.place.size.width;
  const Rect box = pane.place.on_screen(index % pane.place.size.width, line, 1, 1);
  const ClipTo clip(pane.place.area);
  if (pane.place.zoom >= 8) {
    outline(box, IM_COL32_WHITE, 0, px(2.5f));
  } else {
    ImGui::GetWindowDrawList()->AddCircle(box.centre(), px(7), IM_COL32_WHITE, 0, px(2));
  }
  const auto value = pane.view->value(static_cast<std::size_t>(index));
  const bool is_whole = pane.view->buffer.type().element == ElementType::int32;
  return fmt::format("{}{}[{}] {}", pane.name, pane.shape.size() == 2 ? fmt::format("[{}]", cell.y) : "",
                     cell.x,
                     value ? fmt::format("is {:.{}g}.", *value, is_whole ? 10 : 7) : "was never written.");
}

std::string explain_pointer(const std::vector<ArrayPane>& panes, const ShownResult& result) {
  for (const ArrayPane& pane : panes) {
    const auto cell = cell_under_pointer(pane);
    if (!cell) continue;
    std::string sources;
    if (&pane == &panes.back() && panes[0].is_sparse) {
      sources = draw_sparse_row(result, cell->x, panes[0].place, panes[1].place);
    } else if (&pane == &panes.back() && result.plan->arithmetic() > 0 &&
               std::ranges::all_of(
                   panes, [](const ArrayPane& each) { return each.place.size.width == each.own_width(); })) {
      sources = draw_product_cell(*result.plan, *cell, panes[0].place, panes[1].place, pane.place);
    }
    return mark_cell(pane, *cell) + "  " + sources;
  }
  return {};
}

std::string explain_inspection(Frame& frame, const std::vector<ArrayPane>& panes, const Plan& plan,
                               bool clicked) {
  const ArrayPane& inspected = plan.operation->accumulates ? panes.front() : panes.back();
  point_inspector(frame, cell_under_pointer(inspected), clicked, plan.inspected_size());
  const auto& found = frame.lab.studies.inspection.answer;
  if (!found || frame.lab.result() == nullptr) return {};
  const auto draw = [](const ArrayPane& pane, const std::vector<PixelRun>& of_block,
                       const std::vector<PixelRun>& of_few) {
    const ClipTo clip(pane.place.area);
    fill(pane.place.visible(), faded(palette().stage, 0.5f));
    fill_runs(pane.place, as_drawn(of_block, pane.own_width(), pane.place), faded(palette().gpu, 0.6f));
    fill_runs(pane.place, as_drawn(of_few, pane.own_width(), pane.place), faded(palette().warning, 0.9f));
  };
  for (const ArrayReads& reads : found->reads) {
    const auto pane = std::ranges::find(panes, reads.buffer, &ArrayPane::name);
    if (pane != panes.end() && &*pane != &inspected && !reads.by_block.empty())
      draw(*pane, reads.by_block, reads.by_thread);
  }
  draw(inspected, found->block_pixels, found->warp_pixels);
  return mark_cell(inspected, found->pixel) +
         (found->by_reading ? "  Blue: its block reads. Yellow: its warp reads."
                            : "  Blue: its block. Yellow: what its thread reads, and its warp writes.");
}

}  // namespace

void array_stage(Frame& frame, Rect area) {
  const ShownResult* result = frame.lab.shown();
  if (result == nullptr || result->arrays.empty()) return;
  const Plan& plan = *result->plan;
  if (const std::tuple shapes(plan.operation, plan.size, plan.output_size);
      std::exchange(frame.arrays.framed, shapes) != shapes)
    frame.view.camera = frame.arrays.sparse_camera = {};
  std::vector<ArrayPane> panes = panes_of(frame.lab, *result);
  const ClipTo clip(area);
  const Rect caption = area.cut_bottom(px(26)).inset(px(16), 0);
  area = area.inset(px(8), 0);
  const float gap = px(22);
  const float output_share = plan.operation->seeded_by_picture ? 2.4f : 1;
  const auto inputs = static_cast<float>(panes.size() - 1);
  const float width = std::floor((area.width() - gap * inputs) / (inputs + output_share));

  bool clicked = false;
  for (ArrayPane& pane : panes) {
    const ScopedId id(static_cast<int>(&pane - panes.data()));
    const bool is_output = &pane == &panes.back();
    if (&pane != panes.data()) {
      const char* sign = panes.size() > 2 ? "=" : "→";
      draw_text(area.cut_left(gap).centre(), is_output ? sign : display_of(*plan.operation).between_inputs,
                muted(Font::large), Align::centre);
    }
    Rect column = is_output ? area : area.cut_left(width);
    draw_title(frame, column.cut_top(px(30)).inset(px(10), 0), pane, plan);
    if (is_output && plan.operation->accumulates) {
      draw_accumulated(column.inset(px(10), px(8)), *pane.view, plan);
      continue;
    }
    draw_range(column.cut_bottom(px(22)).inset(px(12), 0), pane);
    clicked = draw_pane(frame, column, pane, *result) || clicked;
  }

  std::string text = frame.view.shows(Tab::inspect) ? explain_inspection(frame, panes, plan, clicked)
                                                    : explain_pointer(panes, *result);
  if (const ArrayPane& covered = plan.operation->accumulates ? panes.front() : panes.back();
      frame.view.block_grid) {
    const std::string blocks = draw_block_grid(covered.place, plan);
    if (text.empty()) text = blocks;
  }
  if (frame.lab.shown_is_stale()) {
    draw_text(caption, "Stale: the last good result", {Font::strong, palette().warning}, Align::centre);
  } else {
    draw_text(caption, text.empty() ? "Point at a cell. Scroll to zoom down to the numbers." : text,
              text.empty() ? faint() : Style{Font::small}, Align::centre);
  }
}

}  // namespace warpglass::gui
