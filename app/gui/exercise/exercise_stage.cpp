#include "app/gui/arrays/array_stage.hpp"
#include "app/gui/exercise/exercise_view.hpp"
#include "app/gui/kit/landmarks.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

using Column = ArrayTextures::ExerciseColumn;

// Textures are kept by the buffer's name.
Buffer renamed(const Buffer& buffer, std::string name) {
  const auto pages = std::make_shared<PageBuffer>(buffer.type().bytes());
  std::copy_n(static_cast<const std::byte*>(buffer.data()), pages->size(),
              static_cast<std::byte*>(pages->data()));
  return {{std::move(name), buffer.type().element, buffer.type().shape}, pages};
}

// A short row is wrapped too, so that its cells are large enough for their numbers.
ArrayView in_rows(ArrayView view) {
  if (view.buffer.type().shape.size() == 1) {
    const auto side = std::bit_floor(static_cast<unsigned>(std::sqrt(static_cast<double>(view.count))));
    const int width = static_cast<int>(std::max<std::size_t>(side, std::min<std::size_t>(view.count, 4)));
    view.size = {width, (static_cast<int>(view.count) + width - 1) / width};
  }
  return view;
}

const std::array<Column, 3>& columns_of(Frame& frame) {
  const EditorState& editor = frame.lab.editor;
  ArrayTextures& kept = frame.arrays;
  const std::tuple wanted(editor.exercise, editor.grading, editor.chosen_case);
  if (std::exchange(kept.columns_show, wanted) == wanted) return kept.columns;
  frame.view.camera = {};
  kept.columns = {};
  const Exercise& exercise = *editor.exercise;
  const GradedCase* graded = editor.grading ? &editor.grading->cases[editor.chosen_case] : nullptr;
  for (std::size_t i = 0; i < exercise.arguments.size(); ++i) {
    const ExerciseArgument& argument = exercise.arguments[i];
    if (argument.role == ExerciseArgument::Role::number) continue;
    const ArrayView view = in_rows({exercise.buffer(editor.chosen_case, i), ArrayView::Colours::values});
    const bool is_input = argument.role == ExerciseArgument::Role::input;
    kept.columns[is_input ? 0 : 1].push_back(view);
    if (!is_input && graded != nullptr && graded->outputs)
      kept.columns[2].push_back(
          in_rows({renamed(graded->outputs.buffers()[kept.columns[2].size()], "your " + argument.name), view,
                   graded->poison}));
  }
  return kept.columns;
}

void mark_wrong_cells(const Placement& place, const ArrayView& got, const ArrayView& expected,
                      double tolerance) {
  const Rect shown = place.visible();
  if (shown.width() <= 0) return;
  const ClipTo clip(shown);
  // Cells that are too small for a frame are tinted. Of very small ones, only a sample is.
  const int stride = std::max(1, static_cast<int>(px(4) / place.zoom));
  for (int y = place.pixel_at(shown.min).y; y <= place.pixel_at(shown.max).y; y += stride) {
    for (int x = place.pixel_at(shown.min).x; x <= place.pixel_at(shown.max).x; x += stride) {
      const std::size_t index = Size{got.size.width, y}.pixels() + static_cast<std::size_t>(x);
      if (index >= got.count || is_cell_right(got.buffer, expected.buffer, index, tolerance)) continue;
      const Rect cell = place.on_screen(x, y, stride, stride);
      if (place.zoom < px(7)) {
        fill(cell, faded(palette().bad, 0.6f));
      } else {
        outline(cell.inset(1, 1), palette().bad, 0, place.zoom < px(20) ? 1 : px(2));
      }
    }
  }
}

void case_row(Frame& frame, Rect row) {
  const EditorState& editor = frame.lab.editor;
  const std::vector<ExerciseCase>& cases = editor.exercise->cases;
  row.cut_left(draw_text(row, "Case", muted()) + px(10));
  const float pitch = std::min(px(42), row.width() * 0.7f / static_cast<float>(cases.size()));
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Rect box = row.cut_left(pitch).inset(px(2), 0);
    if (touch(fmt::format("Case {}", i + 1), box).clicked) frame.send(command::ChooseCase{i});
    ImU32 colour = palette().muted;
    if (editor.grading)
      colour = std::array{palette().good, palette().bad,
                          palette().warning}[static_cast<std::size_t>(editor.grading->cases[i].grade)];
    fill(box, blended(palette().panel, colour, 0.2f), px(7));
    if (i == editor.chosen_case) outline(box, palette().text, px(7), px(1.5f));
    draw_text(box.centre(), std::to_string(i + 1), {Font::strong, colour}, Align::centre);
    tooltip(box, fmt::format(
                     "{}; {}{}", cases[i].values_text(), counted(cases[i].points, "point"),
                     editor.grading ? fmt::format("; {}", grade_name(editor.grading->cases[i].grade)) : ""));
  }
  row.cut_left(px(10));
  const ExerciseCase& chosen = cases[editor.chosen_case];
  draw_text(row,
            chosen.values_text() +
                (editor.exercise->has_launch
                     ? with_times_sign(fmt::format("  ·  grid {}, block {}", shape_text(chosen.grid),
                                                   shape_text(chosen.block)))
                     : ""),
            muted());
}

void first_wrong_row(Frame& frame, Rect row, const std::array<Column, 3>& columns, WrongCell cell) {
  const ArrayView& expected = columns[1][cell.output];
  const ArrayView& got = columns[2][cell.output];
  const Pixel poison = frame.lab.editor.grading->cases[frame.lab.editor.chosen_case].poison;
  if (button_at_right(row, "Step into it", Look::primary)) {
    const std::size_t width = expected.buffer.type().shape.back();
    const bool has_writer = cell.output == 0 && !is_unwritten(got.buffer, cell.index, poison);
    const PixelAt at{static_cast<int>(cell.index % width), static_cast<int>(cell.index / width)};
    frame.send(command::OpenBlock{{.pixel = has_writer ? std::optional(at) : std::nullopt,
                                   .written_byte = cell.index * bytes_of(expected.buffer.type().element)}});
    frame.view.show(Tab::step);
  }
  draw_text(row, wrong_cell_text(got.buffer, expected.buffer, cell.index, poison),
            {Font::body, palette().bad});
}

// Empty unless the mouse is on a cell of this array.
std::string pointed_cell_text(const Placement& placed, const ArrayView& view, std::optional<Pixel> poison) {
  const PixelAt at = placed.pixel_at(ImGui::GetIO().MousePos);
  const std::size_t index = Size{view.size.width, at.y}.pixels() + static_cast<std::size_t>(at.x);
  if (!placed.visible().contains(ImGui::GetIO().MousePos) || index >= view.count) return "";
  return fmt::format("{} is {}.", cell_name(view.buffer, index), cell_value(view.buffer, index, poison));
}

}  // namespace

void exercise_stage(Frame& frame, Rect area) {
  const EditorState& editor = frame.lab.editor;
  const ClipTo clip(area);
  case_row(frame, area.cut_top(px(46)).inset(px(12), px(8)));
  const Rect caption = area.cut_bottom(px(40)).inset(px(12), px(5));
  frame.stage = area;
  const std::array<Column, 3>& columns = columns_of(frame);
  const WrongCell* wrong = editor.grading && editor.grading->cases[editor.chosen_case].first_wrong
                               ? &*editor.grading->cases[editor.chosen_case].first_wrong
                               : nullptr;
  std::string pointed;
  const float width = std::floor((area.width() - px(8)) / 3);
  area.cut_left(px(4));
  for (std::size_t side = 0; side < columns.size(); ++side) {
    Rect column = area.cut_left(width).inset(px(6), px(4));
    if (columns[side].empty()) {
      draw_text(column.cut_top(px(26)), "Yours", {Font::strong});
      draw_paragraph(column,
                     editor.grading ? "It could not be run. The findings say why." : "Ctrl+Enter runs it.",
                     muted());
    }
    const float height = column.height() / static_cast<float>(std::max<std::size_t>(columns[side].size(), 1));
    for (std::size_t i = 0; i < columns[side].size(); ++i) {
      const ArrayView& view = columns[side][i];
      const ScopedId id(&view);
      Rect part = column.cut_top(height);
      Rect title = part.cut_top(px(26));
      title.cut_left(draw_text(title, std::array{"Input", "Expected", "Yours"}[side], {Font::strong}) +
                     px(8));
      draw_text(title,
                (side == 2 ? columns[1][i] : view).buffer.type().name + ", " +
                    with_times_sign(array_shape_text(view.buffer.type().shape)),
                muted());
      steer_camera(frame.view, place(part, view.size, frame.view.camera), part.centre(), part);
      const Placement placed = place(part, view.size, frame.view.camera);
      draw_heat_map(frame, placed, view);
      mark_control("Array " + view.buffer.type().name, placed.visible());
      std::optional<Pixel> poison;
      if (side == 2) {
        mark_wrong_cells(placed, view, columns[1][i], editor.exercise->tolerance);
        poison = editor.grading->cases[editor.chosen_case].poison;
      }
      pointed += pointed_cell_text(placed, view, poison);
    }
  }
  if (wrong && pointed.empty()) {
    first_wrong_row(frame, caption, columns, *wrong);
  } else {
    draw_text(caption, pointed.empty() ? "Point at a cell. Scroll to zoom down to the numbers." : pointed,
              pointed.empty() ? faint() : Style{}, Align::centre);
  }
}

}  // namespace warpglass::gui
