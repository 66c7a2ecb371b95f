#include "app/gui/kit/widgets.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "app/gui/step/step_parts.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

using Unit = StepView::Unit;

// A word between an arrow back and an arrow on.
void draw_move_buttons(StepView& view, Rect& row, Unit unit, const char* word, const char* help) {
  const Rect whole = row.cut_left(text_size(word, Font::small).x + px(68));
  row.cut_left(px(6));
  fill(whole, palette().card, px(6));
  draw_text(whole.centre(), word, muted(), Align::centre);
  tooltip(whole, help);
  for (const int direction : {-1, 1}) {
    const Rect box = direction < 0 ? Rect(whole).cut_left(px(30)) : Rect(whole).cut_right(px(30));
    const Touch state = touch(fmt::format("{} {}", word, direction < 0 ? "back" : "on"), box);
    const bool can = unit == Unit::breakpoint ? view.next(Unit::line, direction).has_value()
                                              : view.next(unit, direction).has_value();
    if (can)
      fill(box, state.hovered ? blended(palette().raised, palette().gpu, 0.3f) : palette().raised, px(6));
    const ImVec2 tip{px(5) * static_cast<float>(direction), 0};
    ImGui::GetWindowDrawList()->AddTriangleFilled(box.centre() + tip, box.centre() - tip + ImVec2(0, px(6)),
                                                  box.centre() - tip - ImVec2(0, px(6)),
                                                  can ? palette().text : palette().raised);
    if (state.clicked) view.move(unit, direction);
  }
}

// The whole record from left to right, with a tick for each barrier.
void draw_scrubber(Stepper& stepper, Rect area) {
  const StepRecord& record = stepper.record();
  const auto steps = static_cast<double>(record.steps.size());
  const Rect words =
      area.cut_right(text_size(fmt::format("{0} of {0}", grouped(steps)), Font::small).x + px(16));
  const Touch state = touch("Steps", area);
  const Rect track = area.inset(px(8), area.height() / 2 - px(2));
  if (state.held && track.width() > 0) {
    const double share = std::clamp((ImGui::GetIO().MousePos.x - track.min.x) / track.width(), 0.0f, 1.0f);
    stepper.go_to(static_cast<std::size_t>(std::round(share * (steps - 1))), stepper.warp());
  }
  const auto x_of = [&](std::size_t step) {
    return std::round(track.min.x + track.width() * static_cast<float>(static_cast<double>(step) /
                                                                       std::max(steps - 1, 1.0)));
  };
  draw_text(words,
            fmt::format("{} of {}", grouped(static_cast<double>(stepper.position() + 1)), grouped(steps)),
            muted(), Align::right);
  if (track.width() <= 0) return;
  fill(track, palette().raised, px(2));
  fill({track.min, {x_of(stepper.position()), track.max.y}}, palette().gpu, px(2));
  for (std::size_t i = 0;
       i < record.barriers.size() && static_cast<float>(record.barriers.size()) < track.width() / 3; ++i) {
    const float x = x_of(std::max(record.barriers[i], 1U) - 1);
    fill({{x, track.min.y - px(4)}, {x + 1, track.max.y + px(4)}}, palette().muted);
  }
  draw_dot({x_of(stepper.position()), track.centre().y}, px(7), palette().text);
  tooltip(
      area,
      "Each step is one line, run by one warp. A tick marks a barrier. Warps take turns here; a GPU may mix them in any order.");
}

void choose_block(Frame& frame, Rect area, const StepRecord* record) {
  const StepRequest& shown = record != nullptr ? record->request : frame.lab.studies.step_request;
  const std::string label = record != nullptr ? "Block " + index_text(shown.block, record->grid) : "Block";
  if (!begin_dropdown(area, "Block to step through", label)) return;
  ImGui::TextUnformatted(record != nullptr ? ("Type X,Y,Z in a grid of " + shape_text(record->grid)).c_str()
                                           : "Type X,Y,Z");
  std::string& typed = frame.view.step.block_typed;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  if (text_field({corner, corner + ImVec2(px(260), px(30))}, "Block index", typed,
                 ImGui::IsWindowAppearing())) {
    const auto failure = attempt([&] {
      frame.send(
          command::OpenBlock{{.launch = shown.launch, .block = parse_index(typed, "A block's index")}});
    });
    if (failure) frame.send(command::ShowError{failure->message()});
    typed.clear();
    ImGui::CloseCurrentPopup();
  }
  if (record != nullptr && record->launches.size() > 1) {
    ImGui::Separator();
    if (const auto launch = launch_menu(record->launches, shown.launch))
      frame.send(command::OpenBlock{{.launch = *launch}});
  }
  ImGui::EndPopup();
}

void draw_race(Frame& frame, Rect row) {
  StepView& view = frame.view.step;
  const StepRecord& record = view.stepper->record();
  const Race& race = *record.request.race;
  row.cut_left(draw_text(row, "Race", {Font::strong, palette().bad}) + px(10));
  for (std::size_t side = 0; side < 2; ++side) {
    const Race::Side& own = race.sides[side];
    const bool is_here = own.block == record.request.block;
    const std::string label = fmt::format(
        "Line {}, thread {}{}", record.files.line_text(own.line), index_text(own.thread, record.block),
        race.sides[0].block != race.sides[1].block ? " of block " + index_text(own.block, record.grid) : "");
    Look look = view.race_steps[side] == view.stepper->position() ? Look::selected : Look::plain;
    if (is_here && !view.race_steps[side]) look = Look::disabled;
    if (!button_at_left(row, label, look)) continue;
    if (view.race_steps[side]) view.stepper->go_to(*view.race_steps[side]);
    if (!is_here)
      frame.send(command::OpenBlock{{.launch = record.request.launch,
                                     .block = own.block,
                                     .thread = own.thread,
                                     .line = own.line,
                                     .race = race}});
  }
  draw_text(row,
            view.race_steps[0] || view.race_steps[1]
                ? "Both touch one place, and nothing puts them in order."
                : "This run does not make the two accesses; they depend on the data.",
            muted());
}

}  // namespace

void step_panel(Frame& frame, Rect area) {
  const Study<StepRecord>& study = frame.lab.studies.steps;
  StepView& view = frame.view.step;
  Rect row = area.cut_top(px(30));
  area.cut_top(px(6));
  choose_block(frame, row.cut_right(px(160)), study.answer.get());
  row.cut_right(px(12));
  if (!study.answer) {
    draw_absence(frame, area, study.failure, "Recording the block in a debug build");
    if (study.failure && button_at_left(row, "Open the first block")) frame.send(command::OpenBlock{});
    return;
  }
  view.open(study.answer);
  const StepRecord& record = *study.answer;
  draw_move_buttons(view, row, Unit::line, "Line", "One line of the followed warp. The keys are , and .");
  draw_move_buttons(view, row, Unit::barrier, "Barrier",
                    "To where all warps wait at a barrier. The keys are [ and ]");
  draw_move_buttons(view, row, Unit::breakpoint, "Run",
                    "To a breakpoint, or else to the warp's end. Click a line's number to set one.");
  draw_scrubber(*view.stepper, row);
  if (record.request.race) {
    draw_race(frame, area.cut_top(px(28)));
    area.cut_top(px(6));
  }
  if (!record.early_end.empty() || !record.notes.empty()) {
    const Rect foot = area.cut_bottom(px(24));
    const std::string text =
        record.early_end + (record.early_end.empty() ? "" : " ") + joined(record.notes, " ");
    draw_text(foot, text, {Font::small, record.has_failed ? palette().bad : palette().warning});
    tooltip(foot, text);
  }

  // The parts keep their sizes from step to step, so that nothing jumps.
  const float wanted = px(96) + px(38) * static_cast<float>(view.most_variables);
  const Rect lanes = area.cut_bottom(
      std::round(std::min(wanted, area.height() * (view.shared_arrays.empty() ? 0.6f : 0.42f))));
  fill(area.cut_bottom(px(9)).inset(0, px(4)), palette().border);
  if (!view.shared_arrays.empty()) {
    draw_shared_memory(view, area.cut_right(std::round(area.width() * 0.5f)));
    area.cut_right(px(14));
  }
  draw_step_source(view, area);
  draw_lanes(view, lanes);
}

}  // namespace warpglass::gui
