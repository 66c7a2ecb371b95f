// Shared memory as cells. Arrays with rows are drawn as grids. Others get a row for each round of writes, so
// that the arrows between the rows form the algorithm's own diagram.
#include <cmath>
#include <ranges>

#include "app/gui/kit/widgets.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "app/gui/step/step_parts.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

using Round = SharedHistory::Round;

struct ArrayCells {
  const RecordedArray* array;
  DataType element;
  std::size_t count;
  std::size_t columns;
  std::size_t used_columns;
  // Where its first cell lies: along the row in cells, or for a grid on the screen.
  float start = 0;
  ImVec2 corner{};
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
};

class SharedView {
 public:
  SharedView(StepView& view, Rect area) : view_(&view), record_(&view.stepper->record()), area_(area) {
    for (const UsedArray& used : view.shared_arrays) {
      const RecordedArray& array = record_->arrays[used.number];
      const bool has_rows = used.columns >= 4 && used.cells > 3 * array.columns;
      const std::size_t wrapped = std::min<std::size_t>(used.cells, warp_size);
      as_grids_ = as_grids_ || has_rows;
      arrays_.push_back({&array, used.element, used.cells, has_rows ? array.columns : wrapped,
                         has_rows ? used.columns : wrapped});
    }
    rows_ = as_grids_ ? 1 : std::clamp<std::size_t>(static_cast<std::size_t>(area.height() / px(26)), 1, 12);
    rows_ = std::clamp<std::size_t>(view.shared->round_count(), 1, rows_);
    rounds_ = &view.rounds(rows_);
    for (ArrayCells& cells : arrays_) fit_range(cells);
  }

  void draw() {
    if (arrays_.empty()) return;
    const Rect titles = area_.cut_top(px(24));
    const Rect axis = area_.cut_top(as_grids_ ? 0 : px(16));
    const Touch state = touch("Shared memory", area_);
    if (as_grids_) {
      lay_out_grids();
    } else {
      lay_out_rows(state);
    }
    const ClipTo clip({titles.min, area_.max});
    for (const ArrayCells& cells : arrays_) {
      draw_title(titles, cells);
      if (!as_grids_) draw_indices(axis, cells);
      for (std::size_t row = 0; row < rounds_->size(); ++row) draw_cells(cells, row, state.hovered);
    }
    for (std::size_t row = 0; row < rounds_->size(); ++row) draw_arrows(row);
    mark_accesses();
    const bool was_dragged = ImGui::GetIO().MouseDragMaxDistanceSqr[0] > px(4) * px(4);
    if (state.clicked && !was_dragged && pointed_step_) view_->stepper->go_to(*pointed_step_);
  }

 private:
  [[nodiscard]] std::optional<std::uint64_t> bits_of(const ArrayCells& cells, const Round& round,
                                                     std::size_t index, const Field& field) const {
    return view_->shared->bits_at(round, cells.array->place + index * cells.element.bytes + field.offset,
                                  bytes_of(field.type));
  }

  void draw_title(Rect row, const ArrayCells& cells) const {
    const std::size_t count = cells.array->bytes / cells.element.bytes;
    const std::size_t columns = cells.array->columns;
    const std::string shape =
        columns != 0 ? fmt::format("[{}][{}]", count / columns, columns) : fmt::format("[{}]", count);
    row.min.x = std::max(box_of(cells, 0, 0).min.x, area_.min.x);
    row.max.x = box_of(cells, (as_grids_ ? cells.used_columns : cells.count) - 1, 0).max.x;
    if (row.width() <= 0) return;
    if (&cells == &arrays_.back()) row.max.x = area_.max.x;
    std::string title = printable(cells.array->name);
    if (count > 1 && text_size(title + shape, Font::small_code).x <= row.width()) title += shape;
    row.cut_left(draw_text(row, title, muted(Font::small_code)) + px(8));
    if (cells.count + columns < count && row.width() > px(110)) draw_text(row, "the part in use", faint());
  }

  void draw_indices(Rect axis, const ArrayCells& cells) const {
    const std::size_t every =
        std::bit_ceil(static_cast<std::size_t>(std::ceil(px(cells.count > 100 ? 30 : 19) / pitch_.x)));
    for (std::size_t index = 0; index < cells.count; index += every) {
      const Rect box = box_of(cells, index, 0);
      if (box.min.x >= axis.min.x - 1 && box.min.x < axis.max.x)
        draw_text(ImVec2(every == 1 ? box.centre().x : box.min.x, axis.centre().y), std::to_string(index),
                  faint(Font::heading), every == 1 ? Align::centre : Align::left);
    }
  }

  void fit_range(ArrayCells& cells) const {
    const Field& field = cells.element.fields[0];
    for (const Round& round : *rounds_) {
      for (std::size_t index = 0; index < cells.count; index += cells.count / 1024 + 1) {
        const auto bits = bits_of(cells, round, index, field);
        const double number = bits ? number_of(field, *bits) : NAN;
        if (!std::isfinite(number)) continue;
        cells.low = std::min(cells.low, number);
        cells.high = std::max(cells.high, number);
      }
    }
  }

  void lay_out_rows(Touch state) {
    float cells = 0;
    for (const ArrayCells& each : arrays_) cells += static_cast<float>(each.count);
    const float gap = std::ceil(cells / 50);
    float total = 0;
    for (ArrayCells& each : arrays_)
      each.start = std::exchange(total, total + static_cast<float>(each.count) + gap);
    total -= gap;

    const ImGuiIO& io = ImGui::GetIO();
    const float pointer = (io.MousePos.x - area_.min.x) / area_.width();
    if (state.hovered && io.MouseWheel != 0) {
      const float width =
          std::clamp(view_->width * std::pow(0.7f, io.MouseWheel), std::min(8 / total, 1.0f), 1.0f);
      view_->left += pointer * (std::exchange(view_->width, width) - width);
    }
    if (state.held) view_->left -= io.MouseDelta.x / area_.width() * view_->width;
    view_->left = std::clamp(view_->left, 0.0f, 1 - view_->width);
    const float each_row = std::min(px(84), area_.height() / (static_cast<float>(rows_) - 0.45f));
    pitch_ = {std::min(px(64), area_.width() / (total * view_->width)), each_row};
    cell_height_ = std::round(std::min(px(28), each_row * 0.42f));
    for (ArrayCells& each : arrays_)
      each.corner = area_.min + ImVec2((each.start - view_->left * total) * pitch_.x, 0);
  }

  void lay_out_grids() {
    float columns = 0;
    float rows = 1;
    for (const ArrayCells& each : arrays_) {
      columns += static_cast<float>(each.used_columns) + 1;
      rows = std::max(rows, std::ceil(static_cast<float>(each.count) / static_cast<float>(each.columns)));
    }
    pitch_ = {std::min(px(56), area_.width() / (columns - 1)), std::min(px(34), area_.height() / rows)};
    pitch_.y = std::min(pitch_.y, 1.5f * pitch_.x);
    cell_height_ = pitch_.y;
    float left = area_.min.x;
    for (ArrayCells& each : arrays_)
      each.corner = {std::exchange(left, left + pitch_.x * static_cast<float>(each.used_columns + 1)),
                     area_.min.y};
  }

  [[nodiscard]] Rect box_of(const ArrayCells& cells, std::size_t index, std::size_t round) const {
    const std::size_t row = as_grids_ ? index / cells.columns : round;
    const std::size_t column = as_grids_ ? index % cells.columns : index;
    const ImVec2 corner =
        cells.corner + ImVec2(pitch_.x * static_cast<float>(column), pitch_.y * static_cast<float>(row));
    return {corner, corner + ImVec2(pitch_.x, cell_height_)};
  }

  [[nodiscard]] std::optional<Rect> box_at(std::size_t place, std::size_t round) const {
    for (const ArrayCells& cells : arrays_) {
      const std::size_t index = (place - cells.array->place) / cells.element.bytes;
      if (place >= cells.array->place && index < cells.count) return box_of(cells, index, round);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string text_of(const ArrayCells& cells, const Round& round, std::size_t index,
                                    int digits) const {
    std::vector<std::string> parts;
    for (const Field& field : cells.element.fields) {
      const auto bits = bits_of(cells, round, index, field);
      parts.push_back(bits ? field_text(field, *bits, digits) : "unset");
    }
    return joined(parts);
  }

  // A pixel has its own colour.
  [[nodiscard]] ImU32 colour_of_cell(const ArrayCells& cells, const Round& round, std::size_t index,
                                     std::uint64_t bits) const {
    const Field& field = cells.element.fields[0];
    if (cells.element.bytes == 4 && cells.element.fields.size() == 4) {
      const auto pixel = bits_of(cells, round, index, Field{});
      return static_cast<ImU32>(pixel.value_or(bits)) | IM_COL32_A_MASK;
    }
    const double share = (number_of(field, bits) - cells.low) / (cells.high - cells.low);
    return ink_of(ramp_colour(std::isfinite(share) ? 0.15 + 0.85 * std::clamp(share, 0.0, 1.0) : 0.5));
  }

  void draw_cells(const ArrayCells& cells, std::size_t row, bool hovered) {
    const Round& round = (*rounds_)[row];
    const float seam = pitch_.x >= 5 ? 1 : 0;
    const auto stride = static_cast<std::size_t>(as_grids_ ? 1 : std::ceil(1 / pitch_.x));
    for (std::size_t index = 0; index < cells.count; index += stride) {
      if (as_grids_ && index % cells.columns >= cells.used_columns) continue;
      Rect box = box_of(cells, index, row);
      if (box.max.x < area_.min.x || box.min.x > area_.max.x) continue;
      const bool is_pointed_at = hovered && box.contains(ImGui::GetIO().MousePos);
      box.max = {std::max(box.max.x - seam, box.min.x + 1), box.max.y - (cell_height_ >= 5 ? 1 : 0)};
      const auto bits = bits_of(cells, round, index, cells.element.fields[0]);
      if (!bits) {
        fill(box, palette().card);
        if (is_pointed_at)
          tooltip(area_, element_text(*cells.array, offset_of(cells, index)) + " is not set yet.");
        continue;
      }
      const SharedWrite& write =
          record_->shared_writes[round.writers[cells.array->place + offset_of(cells, index) +
                                               cells.element.fields[0].offset]];
      const bool is_new = as_grids_ || &write >= round.writes.data();
      const ImU32 colour =
          blended(palette().panel, colour_of_cell(cells, round, index, *bits), is_new ? 1 : 0.28f);
      fill(box, colour, pitch_.x >= px(12) ? px(2) : 0);
      write_in(box, cells, round, index, colour, is_new);
      if (is_pointed_at) point_at(box, cells, round, index, write);
    }
  }

  static std::int64_t offset_of(const ArrayCells& cells, std::size_t index) {
    return static_cast<std::int64_t>(index * cells.element.bytes);
  }

  void write_in(Rect box, const ArrayCells& cells, const Round& round, std::size_t index, ImU32 ground,
                bool is_new) const {
    // In narrower cells only a few of the floats would fit, which looks like a pattern in the data.
    const bool is_float = cells.element.fields[0].type >= ValueType::float32;
    if (box.width() < px(is_float ? 26 : 13) || box.height() < px(11)) return;
    const ImVec4 shade = ImGui::ColorConvertU32ToFloat4(ground);
    const ImU32 ink =
        0.3f * shade.x + 0.6f * shade.y + 0.1f * shade.z > 0.5f ? IM_COL32(8, 16, 20, 255) : IM_COL32_WHITE;
    const Field& first = cells.element.fields[0];
    const Font face = box.height() >= px(22) && box.width() >= px(40) ? Font::small_code : Font::heading;
    for (const std::string& text :
         {text_of(cells, round, index, 4), field_text(first, *bits_of(cells, round, index, first), 2)}) {
      // Slightly smaller type is better than no number.
      const ImVec2 size = text_size(text, face);
      const float scale = std::min(1.0f, (box.width() - 1) / size.x);
      if (scale < 0.78f) continue;
      const ImVec2 corner = box.centre() - size * (scale / 2);
      ImGui::GetWindowDrawList()->AddText(font(face), font_size(face) * scale,
                                          {std::round(corner.x), std::round(corner.y)},
                                          faded(ink, is_new ? 1 : 0.55f), text.c_str());
      return;
    }
  }

  void point_at(Rect box, const ArrayCells& cells, const Round& round, std::size_t index,
                const SharedWrite& write) {
    const LineStep& step = record_->steps[write.step];
    outline(box.inset(-1, -1), palette().text);
    pointed_step_ = write.step;
    tooltip(
        area_,
        fmt::format("{} = {}\nThread {} wrote it, on line {}. Click to go there.{}",
                    element_text(*cells.array, offset_of(cells, index)), text_of(cells, round, index, 9),
                    index_text(index_in(record_->block, step.warp * warp_size + write.lane), record_->block),
                    record_->files.line_text(step.line), as_grids_ ? "" : "\nThe wheel zooms."));
  }

  void draw_arrows(std::size_t row) const {
    if (row == 0 && !as_grids_) return;
    const auto now = view_->stepper->step_of(view_->stepper->warp());
    const std::span<const SharedWrite> writes = (*rounds_)[row].writes;
    // The parts of one element, and the turns of a loop, would draw the same arrow many times.
    std::set<std::pair<float, float>> drawn;
    for (auto write = writes.rbegin(); write != writes.rend() && drawn.size() < 1500; ++write) {
      const bool is_current = write->step == now;
      const auto to = box_at(write->place, row);
      for (const std::uint32_t source : write->sources) {
        const auto from =
            source != SharedWrite::no_source && to ? box_at(source, row - (as_grids_ ? 0 : 1)) : std::nullopt;
        if (!from || (as_grids_ && !is_current)) continue;
        if (drawn
                .emplace(std::round(from->min.x) + 1e4f * from->min.y,
                         std::round(to->min.x) + 1e4f * to->min.y)
                .second)
          draw_link(*from, *to, is_current);
      }
    }
  }

  void draw_link(Rect from, Rect to, bool is_current) const {
    const ImVec2 half{0, as_grids_ ? 0 : cell_height_ / 2};
    // Flat arrows lie close together, and would merge into a patch.
    const ImVec2 way = to.centre() - from.centre() - half * 2;
    const float spacing = pitch_.x * std::abs(way.y) / std::max(std::hypot(way.x, way.y), 1.0f);
    const float room = as_grids_ ? 1 : std::clamp(spacing / px(3.5f), 0.22f, 1.0f);
    const ImU32 colour =
        faded(is_current ? palette().warning : palette().gpu, is_current ? 0.5f + 0.5f * room : 0.7f * room);
    if (pitch_.x >= px(7)) {
      draw_arrow(from.centre() + half, to.centre() - half, colour, spacing >= px(12) ? px(1.6f) : 1);
    } else {
      draw_line(from.centre() + half, to.centre() - half, colour);
    }
  }

  // What the followed warp's line has read is underlined, and what it has written is framed.
  void mark_accesses() const {
    const Stepper& stepper = *view_->stepper;
    const std::size_t step = stepper.step_of(stepper.warp()).value_or(SIZE_MAX);
    const std::size_t last = rounds_->size() - 1;
    std::size_t row = last;
    while (row > 0 && !(*rounds_)[row].writes.empty() && (*rounds_)[row].writes.front().step > step) --row;
    const bool writes_here = std::ranges::binary_search((*rounds_)[row].writes, step, {}, &SharedWrite::step);
    for (const RecordedAccess& access : stepper.accesses_of(step) | std::views::take(64)) {
      const RecordedArray& array = record_->arrays[access.array];
      const bool reads = access.use == Use::read;
      for_lanes(array.space == Space::shared && access.outside == 0 ? access.lanes : 0, [&](unsigned lane) {
        auto box = box_at(array.place + record_->value(access.offsets, access.lanes, lane),
                          reads && writes_here && row > 0 ? row - 1 : row);
        if (box && reads) fill(box->cut_bottom(px(3)), palette().warning);
        if (box && !reads && pitch_.x >= 5) outline(*box, palette().text, px(2));
        if (box && !reads && pitch_.x < 5) fill(box->cut_top(px(3)), palette().text);
      });
    }
    if (const auto box = view_->race_place ? box_at(*view_->race_place, last) : std::nullopt)
      outline(box->inset(-px(3), -px(3)), palette().bad, px(4), px(3));
  }

  StepView* view_;
  const StepRecord* record_;
  Rect area_;
  std::vector<ArrayCells> arrays_;
  bool as_grids_ = false;
  std::size_t rows_ = 1;
  const std::vector<Round>* rounds_ = nullptr;
  ImVec2 pitch_;
  float cell_height_ = 0;
  std::optional<std::size_t> pointed_step_;
};

}  // namespace

void draw_shared_memory(StepView& view, Rect area) { SharedView(view, area).draw(); }

}  // namespace warpglass::gui
