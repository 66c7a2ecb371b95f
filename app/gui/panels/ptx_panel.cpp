// Source, PTX and SASS side by side. Choosing a line in one lights up its counterparts in the others.
#include "app/gui/kit/code_view.hpp"
#include "app/gui/kit/log_plot.hpp"
#include "app/gui/kit/widgets.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "core/analysis/performance_text.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

struct HeatColumn {
  const char* title;
  const char* help;
};

constexpr std::array<HeatColumn, 4> heat_columns{
    {{"INSTR", "PTX instructions that the line runs in the whole launch, each counted once for its warp."},
     {"SECT", "The number of 32-byte sectors that the line requests from global memory."},
     {"BANK",
      "The number of turns that shared memory needs for the line's worst request. More than 1 means a bank conflict."},
     {"IDLE", "The share of lanes that wait while it runs."}}};

float heat_width() { return px(41); }

void draw_heat(Rect& row, const LineCost& cost, const LineCost& most) {
  const Palette& p = palette();
  const std::array<std::tuple<double, std::string, ImU32>, 4> cells{
      {{cost.instructions / most.instructions, short_number(cost.instructions), p.gpu},
       {cost.sectors / most.sectors, short_number(cost.sectors), p.cpu},
       {std::log2(cost.conflict_ways) / 5, fmt::format("{}×", cost.conflict_ways), p.bad},
       {cost.idle_lanes >= 0.005 ? cost.idle_lanes : 0, percent_text(cost.idle_lanes), p.warning}}};
  tooltip(Rect(row).cut_left(4 * heat_width()),
          fmt::format("This line: {}, {}, {}, {} of the lanes idle.",
                      counted(cost.instructions, "instruction"), counted(cost.sectors, "sector"),
                      cost.conflict_ways > 1 ? fmt::format("a {}-way bank conflict", cost.conflict_ways)
                                             : "no bank conflict",
                      percent_text(cost.idle_lanes)));
  for (const auto& [share, text, colour] : cells) {
    const Rect cell = row.cut_left(heat_width()).inset(1, 1);
    if (!(share > 0)) continue;
    fill(cell, palette().card, px(2));
    fill(Rect(cell).cut_left(std::max(2.0f, cell.width() * static_cast<float>(share))), faded(colour, 0.5f),
         px(2));
    draw_text(cell.centre(), text, {Font::heading}, Align::centre);
  }
}

// Returns whether it is clicked.
bool link_row(Rect row, int line, const LinkedLine& linked, const char* name) {
  if (line == 0) return false;
  const Touch state = touch(fmt::format("{} of line {}", name, line), row);
  if (line == linked.line || state.hovered)
    fill(row, faded(palette().gpu, line == linked.line ? 0.2f : 0.08f));
  return state.clicked;
}

void draw_costed_source(Rect area, const CodeListing& listing, LinkedLine& linked, Font face) {
  LineCost most{.instructions = 1, .sectors = 1};
  for (const LineCost& cost : listing.lines)
    most = {0, std::max(most.instructions, cost.instructions), std::max(most.sectors, cost.sectors)};
  Rect head = area.cut_top(px(22));
  for (const HeatColumn& column : heat_columns) {
    const Rect cell = head.cut_left(heat_width());
    draw_text(cell.centre(), column.title, faint(Font::heading), Align::centre);
    tooltip(cell, fmt::format("{} {}", column.help, sample_text(listing)));
  }
  head.cut_left(px(14));
  draw_text(head, "SOURCE", muted(Font::heading));

  const Highlighted& source = listing_of(listing.source);
  const float column = text_size("0", face).x;
  RowList list{"costed source",
               source.lines.size(),
               {4 * heat_width() + column * static_cast<float>(source.columns + 5), font_size(face) + px(3)}};
  if (linked.line != 0 && linked.clicked_in != &listing.source) list.shown = linked.line - 1;
  draw_rows(area, list, [&](std::size_t index, Rect row) {
    const int line = static_cast<int>(index) + 1;
    if (link_row(row, line, linked, "Source")) linked = {&listing, line, &listing.source};
    const auto cost = std::ranges::lower_bound(listing.lines, line, {}, &LineCost::line);
    Rect heat = row.cut_left(4 * heat_width());
    if (cost != listing.lines.end() && cost->line == line) draw_heat(heat, *cost, most);
    draw_text(row.cut_left(3.5f * column), std::to_string(listing.files.place_of(line).line), faint(face),
              Align::right);
    row.cut_left(column / 2);
    mark_start_of_file(row, listing.files, line);
    draw_source_line(row, source.lines[index], face);
  });
}

ImU32 colour_of_opcode(std::string_view opcode) {
  const auto is_one_of = [&](std::string_view starts) {
    return std::ranges::any_of(words_of(starts),
                               [&](std::string_view start) { return opcode.starts_with(start); });
  };
  if (is_one_of("ld.shared st.shared atom.shared red.shared LDS STS ATOMS")) return palette().function;
  if (is_one_of("ld.global st.global ld.local st.local atom red. tex LDG STG LDL STL ATOM REDG RED. TEX"))
    return palette().cpu;
  return is_one_of("bra bar ret call exit BRA BAR EXIT CALL RET BSSY BSYNC") ? palette().keyword
                                                                             : palette().text;
}

void draw_instruction(Rect row, std::string_view text, Font face) {
  if (!text.starts_with("  ") || text.starts_with("  .")) {
    draw_text(row.left_middle(), text, faint(face));
    return;
  }
  ImVec2 at = row.left_middle() + ImVec2(px(6), 0);
  auto [opcode, operands] = first_word(trimmed(text));
  if (opcode.starts_with('@')) {
    at.x += draw_text(at, std::string(opcode) + " ", {face, palette().warning});
    std::tie(opcode, operands) = first_word(operands);
  }
  at.x += draw_text(at, std::string(opcode) + " ", {face, colour_of_opcode(opcode)});
  draw_text(at, operands, muted(face));
}

void draw_machine_code(Rect area, const char* title, const CodeListing& listing,
                       const std::vector<CodeLine>& lines, LinkedLine& linked, Font face) {
  fill(area.cut_left(px(11)).inset(px(5), 0), palette().border);
  Rect head = area.cut_top(px(22));
  head.cut_left(draw_text(head, title, muted(Font::heading)) + px(8));
  if (lines.empty()) {
    draw_paragraph(area, listing.code.why_no_sass, muted());
    return;
  }
  const auto own = std::ranges::count(lines, linked.line, &CodeLine::line);
  const auto all = std::ssize(lines) - std::ranges::count(lines, 0, &CodeLine::line);
  draw_text(head,
            linked.line != 0
                ? fmt::format("{} of {} are line {}", own, all, listing.files.line_text(linked.line))
                : std::to_string(all),
            faint());
  const auto longest = std::ranges::max_element(
      lines, {}, [](const CodeLine& line) { return line.line != 0 ? line.text.size() : 0; });
  RowList list{title,
               lines.size(),
               {text_size("0", face).x * static_cast<float>(longest->text.size()), font_size(face) + px(3)}};
  if (linked.line != 0 && own != 0 && linked.clicked_in != &lines) {
    list.shown = std::ranges::find(lines, linked.line, &CodeLine::line) - lines.begin();
    list.rows_after = static_cast<std::size_t>(own);
  }
  draw_rows(area, list, [&](std::size_t index, Rect row) {
    if (link_row(row, lines[index].line, linked, title)) linked = {&listing, lines[index].line, &lines};
    draw_instruction(row, lines[index].text, face);
  });
}

void draw_code(Frame& frame, Rect area, Rect head, const Study<CodeListing>& study, LinkedLine& linked) {
  const ScopedId id(&study);
  if (!study.answer) {
    draw_absence(frame, area, study.failure, "Assembling, and counting a sample of blocks");
    return;
  }
  const CodeListing& listing = *study.answer;
  if (linked.listing != &listing) {
    const auto hottest = std::ranges::max_element(listing.lines, {}, [](const LineCost& cost) {
      return cost.instructions * cost.conflict_ways + cost.sectors;
    });
    linked = {&listing, hottest != listing.lines.end() ? hottest->line : 0};
    if (const LessonState& lesson = frame.lab.lesson_state; lesson.lesson) {
      const std::vector<std::string>& marks = lesson.lesson->steps[lesson.index].marks;
      if (const std::size_t mark = marks.empty() ? nowhere : listing.source.find(marks[0]); mark != nowhere)
        linked.line = line_at(listing.source, mark);
    }
  }
  head.cut_left(draw_text(head, printable(listing.title), {Font::strong}) + px(12));
  draw_text(head, fmt::format("sm_{}: {}", listing.architecture, registers_text(listing.code)),
            {Font::small, listing.code.spilled_bytes != 0 ? palette().warning : palette().muted});
  const Font face = area.width() >= px(1900) ? Font::code : Font::small_code;
  // The column may be too narrow for the chosen line, so it is also given whole.
  if (const std::vector<SourceLine>& lines = listing_of(listing.source).lines;
      area.height() >= px(380) && linked.line > 0 && linked.line <= std::ssize(lines)) {
    Rect foot = area.cut_bottom(px(28)).inset(0, px(1));
    fill(foot, faded(palette().gpu, 0.12f), px(5));
    draw_text(foot.cut_left(px(76)).inset(px(8), 0),
              fmt::format("Line {}", listing.files.place_of(linked.line).line), muted());
    draw_source_line(foot, lines[static_cast<std::size_t>(linked.line - 1)], Font::small_code);
    area.cut_bottom(px(3));
  }
  const float width = std::round(area.width() * 0.245f);
  const Rect sass = area.cut_right(width);
  const Rect ptx = area.cut_right(width);
  draw_costed_source(area, listing, linked, face);
  draw_machine_code(ptx, "PTX", listing, listing.code.ptx, linked, face);
  draw_machine_code(sass, "SASS", listing, listing.code.sass, linked, face);
}

void choose_comparison(Frame& frame, Rect& row) {
  const Studies& studies = frame.lab.studies;
  const Plan& plan = *frame.lab.plan;
  std::vector<const Variant*> others = variants_for(plan.job);
  std::erase_if(others, [&](const Variant* other) {
    return other == plan.variant || !other->takes_launch() || other->spec.nested || other->is_gpu_only();
  });
  if (others.empty()) return;
  row.cut_right(px(8));
  const std::string& current = studies.compared_variant;
  if (!begin_dropdown(row.cut_right(px(130)), "Compare code with", current.empty() ? "Compare" : current))
    return;
  if (menu_item("Nothing", nullptr, current.empty()))
    frame.send(command::ChooseCode{studies.code_launch, ""});
  for (const Variant* other : others) {
    if (menu_item(other->name, nullptr, other->name == current))
      frame.send(command::ChooseCode{studies.code_launch, other->name});
  }
  ImGui::EndPopup();
}

}  // namespace

void ptx_panel(Frame& frame, Rect area) {
  const Studies& studies = frame.lab.studies;
  Rect row = area.cut_top(px(30));
  area.cut_top(px(6));
  model_chooser(frame, row.cut_right(px(170)));
  choose_comparison(frame, row);
  if (const auto& listing = studies.code.answer; listing && listing->launches.size() > 1) {
    row.cut_right(px(8));
    if (begin_dropdown(row.cut_right(px(150)), "Launch to list",
                       printable(listing->launches[listing->launch]))) {
      if (const auto launch = launch_menu(listing->launches, listing->launch))
        frame.send(command::ChooseCode{launch, studies.compared_variant});
      ImGui::EndPopup();
    }
  }
  row.cut_right(px(8));
  if (!studies.compared_variant.empty()) {
    Rect lower = area.cut_bottom(std::round((area.height() + px(34)) / 2));
    fill(lower.cut_top(px(7)).inset(0, px(3)), palette().raised);
    const Rect head = lower.cut_top(px(28));
    draw_code(frame, lower, head, studies.compared_code, frame.view.linked_lines[1]);
  }
  draw_code(frame, area, row, studies.code, frame.view.linked_lines[0]);
}

}  // namespace warpglass::gui
