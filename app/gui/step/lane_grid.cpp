#include <cmath>

#include "app/gui/kit/landmarks.hpp"
#include "app/gui/kit/widgets.hpp"
#include "app/gui/step/step_parts.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

struct VariableRow {
  std::uint32_t track;
  std::array<std::optional<Stepper::Value>, warp_size> values{};
  std::array<std::string, warp_size> texts{};
  LaneMask set = 0;
  bool is_uniform = true;
  // Values too wide for one lane's column take this many, and those lanes are listed from the top down.
  unsigned span = 1;
};

class LaneGrid {
 public:
  LaneGrid(Stepper& stepper, Rect area)
      : stepper_(&stepper),
        record_(&stepper.record()),
        step_(stepper.step_of(stepper.warp())),
        face_(area.width() >= px(1150) ? Font::code : Font::small_code),
        label_width_(std::round(std::clamp(area.width() * 0.11f, px(84), px(170)))),
        pitch_((area.width() - label_width_ - px(14)) / warp_size),
        row_height_(font_size(face_) + px(face_ == Font::code ? 8 : 3)) {
    if (!step_) return;
    active_ = record_->steps[*step_].active;
    for (const std::uint32_t track : record_->scopes[record_->steps[*step_].scope])
      rows_.push_back(row_of(track));
  }

  void draw(Rect area) {
    draw_lane_states(area.cut_top(row_height_ + px(4)));
    area.cut_top(px(3));
    const auto is_parameter = [&](const VariableRow& row) { return record_->tracks[row.track].is_parameter; };
    std::vector<std::string> parameters;
    float height = 0;
    for (const VariableRow& row : rows_) {
      if (!is_parameter(row)) height += row_height_ * static_cast<float>(row.span);
      if (is_parameter(row) && row.set != 0)
        parameters.push_back(printable(record_->tracks[row.track].name) + " = " +
                             row.texts[first_lane(row.set)]);
    }
    if (!parameters.empty()) {
      Rect foot = area.cut_bottom(px(22));
      tooltip(foot, joined(parameters, "\n"));
      draw_text(foot.cut_left(label_width_), "parameters", faint());
      draw_text(foot, joined(parameters, "   "), muted(Font::small_code));
    }
    ScrollArea scroll("variables", area, {0, height});
    std::optional<Rect> changed;
    for (const VariableRow& row : rows_) {
      if (is_parameter(row)) continue;
      const Rect place = scroll.content.cut_top(row_height_ * static_cast<float>(row.span));
      if (std::ranges::any_of(row.values, [&](const auto& value) { return value && value->step == step_; }))
        changed = place;
      if (place.max.y >= area.min.y && place.min.y <= area.max.y) draw_variable(place, row);
    }
    scroll.content.min.y -= height;
    if (changed) scroll.follow(*changed);
    if (clicked_) stepper_->go_to(*clicked_);
  }

 private:
  [[nodiscard]] VariableRow row_of(std::uint32_t track) const {
    VariableRow row{track};
    std::size_t longest = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      row.values[lane] = stepper_->value(track, lane);
      if (!row.values[lane]) continue;
      row.set |= 1U << lane;
      row.is_uniform = row.is_uniform && row.values[lane]->bits == row.values[first_lane(row.set)]->bits;
      row.texts[lane] = value_text(*record_, record_->tracks[track], row.values[lane]->bits, 4);
      longest = std::max(longest, row.texts[lane].size());
    }
    const float needed = text_size("0", face_).x * static_cast<float>(longest) + 2;
    // One cell stands for all, where they are neighbours and it has the room.
    row.is_uniform = row.is_uniform && row.set != 0 &&
                     std::has_single_bit((std::uint64_t{row.set} >> first_lane(row.set)) + 1) &&
                     std::popcount(row.set) > 1;
    if (!row.is_uniform)
      row.span = static_cast<unsigned>(
          std::bit_ceil(static_cast<unsigned>(std::clamp(std::ceil(needed / pitch_), 1.0f, 4.0f))));
    return row;
  }

  [[nodiscard]] Rect cell(Rect row, unsigned lane, unsigned lanes) const {
    const auto edge = [&](unsigned at) {
      return std::round(row.min.x + label_width_ + pitch_ * static_cast<float>(at));
    };
    const unsigned first = std::min(lane, warp_size - lanes);
    return {{edge(first), row.min.y}, {edge(first + lanes) - 1, row.max.y - 1}};
  }

  void draw_lane_states(Rect row) const {
    draw_text(Rect(row).cut_left(label_width_), fmt::format("{} active", std::popcount(active_)),
              {Font::small, palette().gpu});
    const LaneMask running = stepper_->running_lanes(stepper_->warp());
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const unsigned thread = stepper_->warp() * warp_size + lane;
      const Rect box = cell(row, lane, 1).inset(0, px(2));
      const bool is_active = has_lane(active_, lane);
      const bool waits = !is_active && has_lane(running, lane);
      ImU32 ink = palette().faint;
      const char* state = "has ended";
      if (is_active) {
        fill(box, palette().gpu, px(4));
        ink = palette().on_accent;
        state = "is active";
      } else if (waits) {
        outline(box, ink = palette().warning, px(4));
        state = "waits";
      }
      // The thread that a pixel, a cell or a finding has led to.
      const StepRequest& request = record_->request;
      if ((request.pixel || !request.kernel.empty()) && thread == number_in(record_->block, request.thread)) {
        outline(box.inset(-px(1), -px(2)), palette().text, px(5), px(2));
        mark_control("Chosen lane", box);
      }
      if (pitch_ >= px(17) || lane % 4 == 0)
        draw_text(box.centre(), std::to_string(lane), {Font::heading, ink}, Align::centre);
      tooltip(box, thread >= record_->block.count()
                       ? fmt::format("Lane {} has no thread: the block ends before it.", lane)
                       : fmt::format("Lane {} {}. It is thread {}.", lane, state,
                                     index_text(index_in(record_->block, thread), record_->block)));
    }
  }

  void draw_value(Rect box, const VariableRow& row, unsigned lane, LaneMask lanes, float share) {
    const Track& track = record_->tracks[row.track];
    const Stepper::Value& value = *row.values[lane];
    const bool is_new = value.step == step_;
    const ScopedId id(static_cast<int>(row.track));
    const Touch state = touch(fmt::format("{} in lane {}", row.track, lane), box);
    mark_control(fmt::format("{} in lane {}", track.name, lane), box);
    fill(box,
         blended(palette().card, is_new ? palette().gpu : palette().muted,
                 (is_new ? 0.2f : 0.02f) + 0.24f * share),
         px(3));
    if (state.hovered) outline(box, palette().text, px(3));
    draw_text(box, row.texts[lane],
              {face_, (lanes & active_) != 0 || is_new ? palette().text : palette().faint}, Align::centre);
    if (state.hovered)
      tooltip(box, fmt::format("{} = {}{}\nLine {} wrote it. Click to go there.", printable(track.name),
                               value_text(*record_, track, value.bits, 9),
                               row.is_uniform ? "" : fmt::format(" in lane {}", lane),
                               record_->files.line_text(record_->steps[value.step].line)));
    if (state.clicked) clicked_ = value.step;
  }

  void draw_variable(Rect place, const VariableRow& row) {
    const Track& track = record_->tracks[row.track];
    draw_text(Rect(place).cut_left(label_width_ - px(6)), printable(track.name), {face_});
    if (row.set == 0) draw_text(cell(place, 0, warp_size), "not set yet", faint(), Align::centre);
    if (row.is_uniform) {
      // Lanes may have got the same value at different times, and the newest is the one to tell of.
      unsigned newest = first_lane(row.set);
      for_lanes(row.set, [&](unsigned lane) {
        newest = row.values[lane]->step > row.values[newest]->step ? lane : newest;
      });
      draw_value(cell(place, first_lane(row.set), std::popcount(row.set)), row, newest, row.set, 0);
      return;
    }
    std::array<double, warp_size> numbers{};
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for_lanes(row.set, [&](unsigned lane) {
      numbers[lane] = number_of(track.field, row.values[lane]->bits);
      if (!std::isfinite(numbers[lane])) numbers[lane] = 0;
      low = std::min(low, numbers[lane]);
      high = std::max(high, numbers[lane]);
    });
    for_lanes(row.set, [&](unsigned lane) {
      const float top = place.min.y + row_height_ * static_cast<float>(lane % row.span);
      const Rect band{{place.min.x, top}, {place.max.x, top + row_height_}};
      draw_value(cell(band, lane / row.span * row.span, row.span), row, lane, 1U << lane,
                 high > low ? static_cast<float>((numbers[lane] - low) / (high - low)) : 0);
    });
  }

  Stepper* stepper_;
  const StepRecord* record_;
  std::optional<std::size_t> step_;
  Font face_;
  float label_width_;
  float pitch_;
  float row_height_;
  LaneMask active_ = 0;
  std::vector<VariableRow> rows_;
  std::optional<std::size_t> clicked_;
};

// For an array with rows, it gives the rows and then the columns.
std::string indices_text(const std::set<std::int64_t>& indices, std::size_t columns) {
  if (columns == 0) return ranges_text(indices, 2);
  std::array<std::set<std::int64_t>, 2> axes;
  for (const std::int64_t index : indices) {
    axes[0].insert(index / static_cast<std::int64_t>(columns));
    axes[1].insert(index % static_cast<std::int64_t>(columns));
  }
  return ranges_text(axes[0], 2) + "][" + ranges_text(axes[1], 2);
}

// "reads tree[32–63], writes tree[0–31]"
std::string accesses_text(const Stepper& stepper, std::size_t step) {
  const StepRecord& record = stepper.record();
  std::map<std::tuple<Use, std::uint32_t, bool>, std::set<std::int64_t>> touched;
  for (const RecordedAccess& access :
       stepper.accesses_of(step).first(std::min<std::size_t>(stepper.accesses_of(step).size(), 256))) {
    const auto each =
        static_cast<double>(std::max<std::size_t>(record.arrays[access.array].element.bytes, 1));
    for_lanes(access.lanes, [&](unsigned lane) {
      const auto offset = static_cast<std::int64_t>(record.value(access.offsets, access.lanes, lane));
      touched[{access.use, access.array, access.outside != 0}].insert(
          std::llround(std::floor(static_cast<double>(offset) / each)));
    });
  }
  std::vector<std::string> parts;
  for (const auto& [key, indices] : touched) {
    const auto [use, number, outside] = key;
    const RecordedArray& array = record.arrays[number];
    parts.push_back(fmt::format(
        "{} {}{}[{}]{}", std::array{"reads", "writes", "atomic on"}[static_cast<std::size_t>(use)],
        array.element.bytes == 0 ? "the bytes of " : "", printable(array.name),
        indices_text(indices, outside ? 0 : array.columns), outside ? ", which is outside it" : ""));
  }
  return joined(parts, "  ·  ");
}

}  // namespace

void draw_lanes(StepView& view, Rect area) {
  Stepper& stepper = *view.stepper;
  const StepRecord& record = stepper.record();
  Rect row = area.cut_top(px(26));
  area.cut_top(px(2));
  row.cut_left(draw_text(row, "Warp", muted()) + px(8));
  const float width = std::min(px(26), std::floor(row.width() * 0.62f / static_cast<float>(record.warps())));
  for (unsigned warp = 0; warp < record.warps(); ++warp) {
    const Rect box = row.cut_left(width).inset(1, px(2));
    const bool followed = warp == stepper.warp();
    const Touch state = touch(fmt::format("Warp {}", warp), box);
    fill(box, state.hovered ? palette().raised : palette().card, px(4));
    if (followed) fill(box, palette().gpu, px(4));
    draw_text(box.centre(), std::to_string(warp),
              {Font::heading, followed ? palette().on_accent : palette().muted}, Align::centre);
    if (!state.clicked) continue;
    stepper.go_to(stepper.position(), warp);
    if (!stepper.step_of(warp)) view.move(StepView::Unit::line, 1);
  }
  row.cut_left(px(14));
  if (const auto step = stepper.step_of(stepper.warp())) {
    const bool strays = std::ranges::any_of(stepper.accesses_of(*step),
                                            [](const RecordedAccess& each) { return each.outside != 0; });
    const std::string text =
        record.steps[*step].at_barrier != 0 ? "waits at the barrier" : accesses_text(stepper, *step);
    draw_text(row, text, {Font::small, strays ? palette().bad : palette().warning}, Align::right);
    tooltip(row, text);
  }
  LaneGrid(stepper, area).draw(area);
}

}  // namespace warpglass::gui
