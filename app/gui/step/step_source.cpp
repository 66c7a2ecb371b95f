#include <ranges>

#include "app/gui/kit/code_view.hpp"
#include "app/gui/kit/widgets.hpp"
#include "app/gui/step/step_parts.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

// The followed warp has a flag of its own. The others on the line share one.
void draw_warp_flags(Stepper& stepper, Rect area, std::set<std::int64_t> warps) {
  const auto flag = [&](const std::string& text, ImU32 colour, ImU32 ink) {
    const Rect box =
        area.cut_right(std::min(text_size(text, Font::heading).x + px(12), area.width())).inset(px(1), px(1));
    fill(box, colour, px(4));
    draw_text(box.inset(px(4), 0), text, {Font::heading, ink}, Align::centre);
    return box;
  };
  if (warps.erase(stepper.warp()) != 0)
    flag(std::to_string(stepper.warp()), palette().gpu, palette().on_accent);
  if (warps.empty()) return;
  const Rect others = flag(ranges_text(warps, 1), palette().raised, palette().text);
  tooltip(others,
          fmt::format("Warp {} last ran this line. Click to follow the first.", ranges_text(warps, 32)));
  if (touch("Warps on this line", others).clicked)
    stepper.go_to(stepper.position(), static_cast<unsigned>(*warps.begin()));
}

void draw_line_number(StepView& view, Rect area, int line, Font face) {
  const Touch state = touch(fmt::format("Breakpoint at {}", line), area);
  if (state.clicked && view.breakpoints.erase(line) == 0) view.breakpoints.insert(line);
  const bool stops = view.breakpoints.contains(line);
  if (stops || state.hovered) fill(area.inset(px(2), px(1)), faded(palette().bad, stops ? 1 : 0.3f), px(9));
  draw_text(area.inset(px(5), 0), std::to_string(view.stepper->record().files.place_of(line).line),
            {face, stops ? palette().on_accent : palette().faint}, Align::right);
  tooltip(area, "Click to set a breakpoint, or to clear it.");
}

}  // namespace

std::string ranges_text(const std::set<std::int64_t>& numbers, std::size_t most_ranges) {
  std::vector<std::string> ranges;
  for (auto at = numbers.begin(); at != numbers.end(); ++at) {
    if (ranges.size() == most_ranges) return joined(ranges) + "…";
    const std::int64_t first = *at;
    while (std::next(at) != numbers.end() && *std::next(at) == *at + 1) ++at;
    ranges.push_back(first == *at ? std::to_string(first) : fmt::format("{}–{}", first, *at));
  }
  return joined(ranges);
}

void draw_step_source(StepView& view, Rect area) {
  Stepper& stepper = *view.stepper;
  const StepRecord& record = stepper.record();
  std::map<int, std::set<std::int64_t>> warps_on_line;
  for (unsigned warp = 0; warp < record.warps(); ++warp) {
    if (const auto step = stepper.step_of(warp)) warps_on_line[record.steps[*step].line].insert(warp);
  }
  const auto own = stepper.step_of(stepper.warp());
  const int current = record.steps[own.value_or(0)].line;

  const Highlighted& listing = listing_of(record.source);
  const Font face = area.width() >= px(580) && area.height() >= px(300) ? Font::code : Font::small_code;
  const float column = text_size("0", face).x;
  const float gutter = px(54) + 5 * column;
  const std::vector<SourceRow> rows = wrapped_rows(
      listing, static_cast<std::size_t>(std::max(30.0f, (area.width() - gutter - px(16)) / column)));
  const std::size_t widest = std::ranges::max(
      rows | std::views::transform([](const SourceRow& each) { return each.indent + each.text.size(); }));
  const auto shown = std::ranges::find(rows, static_cast<std::size_t>(current - 1), &SourceRow::line);
  const RowList list{"stepped source",
                     rows.size(),
                     {gutter + column * static_cast<float>(widest), font_size(face) + px(4)},
                     static_cast<std::size_t>(shown - rows.begin())};
  draw_rows(area, list, [&](std::size_t index, Rect row) {
    const SourceRow& part = rows[index];
    const int line = static_cast<int>(part.line) + 1;
    if (const auto& race = record.request.race;
        race && (race->sides[0].line == line || race->sides[1].line == line))
      fill(row, faded(palette().bad, 0.16f));
    if (own && line == current) fill(row, faded(palette().gpu, 0.2f));
    Rect margin = row.cut_left(gutter);
    if (part.indent == 0) {
      draw_warp_flags(stepper, margin.cut_left(px(54)), warps_on_line[line]);
      draw_line_number(view, margin.cut_left(4 * column), line, face);
      mark_start_of_file(row, record.files, line);
    }
    draw_source_row(row.left_middle() + ImVec2(column * static_cast<float>(part.indent), 0), part,
                    listing.lines[part.line], face, row.max.x);
  });
}

}  // namespace warpglass::gui
