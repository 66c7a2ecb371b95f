#include "app/gui/kit/slider.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/study_parts.hpp"
#include "app/gui/program/program_view.hpp"
#include "core/base/text.hpp"
#include "core/run/launch_check.hpp"

namespace warpglass::gui {
namespace {

using Pane = ProgramView::Pane;

void input_row(Frame& frame, Rect row) {
  const ProgramState& program = frame.lab.program;
  command::SetProgramInput typed{program.arguments, program.input};
  Rect right = row.cut_right(row.width() / 2);
  draw_text(row.cut_left(px(84)), "Arguments", muted());
  draw_text(right.cut_left(px(60)).inset(px(8), 0), "Input", muted(), Align::right);
  bool entered = text_field(row, "Arguments", typed.arguments);
  entered = text_field(right, "Input", typed.input) || entered;
  if (typed.arguments != program.arguments || typed.input != program.input) frame.send(typed);
  if (entered) frame.send(command::RunKernel{});
}

void output_pane(Frame& frame, Rect area) {
  input_row(frame, area.cut_top(px(30)));
  area.cut_top(px(6));
  const Capture* capture = frame.lab.program.capture.get();
  if (capture == nullptr || (capture->prints.empty() && capture->errors.empty())) {
    draw_paragraph(area, "What the program prints appears here.", muted());
    return;
  }
  constexpr std::size_t most_bytes = 20'000;
  std::string text = capture->prints.substr(0, most_bytes);
  if (capture->prints.size() > most_bytes) text += "\n… `warpglass watch` shows all of it.\n";
  draw_printed(area, text + capture->errors);
}

void launch_sliders(Frame& rerun, const SavedLaunch& own, Rect area) {
  const Plan& plan = *rerun.lab.plan;
  LaunchRequest launch = plan.job.launch;
  Dim3 block = plan.block();
  const Result* result = rerun.lab.result();
  const Launch made = result != nullptr && !result->launches().empty()
                          ? result->launches()[0]
                          : Launch{"", launch.grid.value_or(own.grid), block, own.shared_bytes};
  Dim3 grid = launch.grid.value_or(made.grid);
  const auto count = [&](Rect row, const char* name, unsigned most, unsigned& value, bool automatic) {
    const SliderChange change = slider(
        row,
        {.name = name, .min = 1, .max = static_cast<double>(most), .doubling = true, .automatic = automatic},
        value);
    if (!change.error.empty()) rerun.send(command::ShowError{change.error});
    if (change.value) value = static_cast<unsigned>(*change.value);
    return change.value.has_value();
  };
  for (const auto& [axis, block_name, grid_name] :
       {std::tuple{&Dim3::x, "Block x", "Grid x"}, {&Dim3::y, "Block y", "Grid y"}}) {
    Rect row = area.cut_top(px(30));
    if (count(row.cut_left(row.width() / 2 - px(12)), block_name, 1024, block.*axis, false))
      launch.block = block;
    row.cut_left(px(24));
    if (count(row, grid_name, std::clamp(8 * own.grid.*axis, 16U, 1U << 24U), grid.*axis, !launch.grid))
      launch.grid = grid;
  }
  Rect row = area.cut_top(px(34)).inset(0, px(3));
  if (launch != LaunchRequest{} && button_at_right(row, "Reset")) launch = {};
  const Rect automatic = row.cut_right(px(116));
  tooltip(automatic, "Keeps as many threads as the program launched.");
  if (toggle(automatic, "Auto grid", !launch.grid))
    launch.grid = launch.grid ? std::nullopt : std::optional(grid);
  draw_text(row, printable(rerun.lab.picture.title) + launch_text(made), {Font::code, palette().gpu});
  if (launch != plan.job.launch) rerun.send(command::SetLaunch{launch});
  area.cut_top(px(4));
  verdict_strip(rerun, area.cut_top(std::min(area.height() - px(6), px(64))));
}

void launch_pane(Frame& frame, Frame* rerun, Rect area) {
  const ProgramState& program = frame.lab.program;
  if (rerun == nullptr) {
    const char* why =
        program.recorded
            ? "This run was loaded from a lab file. Read the program and press Run. Then its launches can be run again."
            : "Choose a launch in the strip.";
    if (program.launch && !program.recorded) frame.send(command::StartRerun{});
    if (!program.launch || program.recorded) draw_text(area, why, muted(Font::body), Align::centre);
    return;
  }
  switch (frame.program.pane) {
    case Pane::replay: replay_panel(*rerun, area); break;
    case Pane::inspect: inspect_panel(*rerun, area); break;
    case Pane::why: why_panel(*rerun, area); break;
    case Pane::step: step_panel(*rerun, area); break;
    case Pane::ptx: ptx_panel(*rerun, area); break;
    default: launch_sliders(*rerun, program.launch->launch, area); break;
  }
}

// The two panes that take the whole workspace are the window's choice, so that its keys reach them.
void choose_pane(Frame& frame, Pane pane) {
  frame.program.pane = pane;
  frame.view.code_pane = CodePane::findings;
  if (pane >= Pane::step) frame.view.show(pane == Pane::step ? Tab::step : Tab::ptx);
}

void follow_chosen_pane(Frame& frame) {
  ProgramView& own = frame.program;
  const CodePane chosen = frame.view.code_pane;
  if (chosen >= CodePane::step) own.pane = chosen == CodePane::step ? Pane::step : Pane::ptx;
  if (chosen < CodePane::step && own.pane >= Pane::step) own.pane = Pane::findings;
  own.view.dock_open = own.pane >= Pane::replay;
  if (own.view.dock_open)
    own.view.tab =
        std::array{Tab::replay, Tab::inspect, Tab::why, Tab::step,
                   Tab::ptx}[static_cast<std::size_t>(own.pane) - static_cast<std::size_t>(Pane::replay)];
}

void program_pane_row(Frame& frame, Rect row) {
  constexpr std::array<std::string_view, 8> names{"Findings", "Output", "Launch", "Replay",
                                                  "Inspect",  "Why",    "Step",   "PTX"};
  if (const auto chosen = segmented(row, names, static_cast<std::size_t>(frame.program.pane)))
    choose_pane(frame, static_cast<Pane>(*chosen));
  row.cut_left(px(8));
  const ProgramState& program = frame.lab.program;
  if (program.capture && program.step && *program.step < program.capture->steps.size()) {
    const double took_us = program.capture->steps[*program.step].gpu_us;
    if (took_us > 0) {
      row.cut_right(draw_text(row, duration_text(took_us),
                              {Font::strong, program.recorded ? palette().warning : palette().gpu},
                              Align::right) +
                    px(8));
      draw_text(row, (program.recorded ? "Recorded on " : "On ") + printable(program.capture->device),
                muted(), Align::right);
    }
  }
}

// In place of the strip, which the larger panes hide.
void choose_programs_launch(Frame& frame, Rect area) {
  const ProgramState& program = frame.lab.program;
  if (!program.capture || !program.launch) return;
  if (!begin_dropdown(area, "Launch of the program",
                      fmt::format("{}, line {}", printable(program.launch->name), program.launch->line)))
    return;
  std::vector<std::pair<std::size_t, std::size_t>> places;
  std::vector<std::string> names;
  for (std::size_t step = 0; step < program.capture->steps.size(); ++step) {
    const CapturedStep& each = program.capture->steps[step];
    for (std::size_t saved = 0; saved < each.saved.size(); ++saved) {
      places.emplace_back(step, saved);
      names.push_back(fmt::format("{}, line {}{}", each.name, each.line,
                                  each.repeats > 1 ? ", turn " + grouped(each.saved[saved].repeat) : ""));
    }
  }
  const auto current =
      std::ranges::find(places, std::pair(program.step.value_or(0), program.saved)) - places.begin();
  if (const auto chosen = launch_menu(names, static_cast<std::size_t>(current), false))
    frame.send(command::ChooseStep{places[*chosen].first, places[*chosen].second});
  ImGui::EndPopup();
}

void launch_and_buffers(Frame& frame, Frame* rerun, Rect area) {
  const ProgramState& program = frame.lab.program;
  const Pane pane = frame.program.pane;
  Rect verdict = area.cut_top(px(60)).inset(px(12), px(6));
  if (program.running && button(verdict.cut_right(px(84)).inset(px(6), px(8)), "Stop"))
    frame.send(command::StopProgram{});
  verdict_strip(frame, verdict);
  const Rect lower = area.cut_bottom(std::round(area.height() * 0.36f)).inset(px(12), px(4));
  if (pane == Pane::findings) findings_panel(frame, lower);
  if (pane == Pane::output) output_pane(frame, lower);
  if (pane >= Pane::launch) launch_pane(frame, rerun, lower);
  if (program.capture)
    program_strip(frame, area.cut_top(program_strip_height(*program.capture)).inset(px(12), 0));
  buffer_toolbar(frame, area.cut_top(px(42)).inset(px(12), px(6)));
  buffer_stage(frame, rerun, area);
}

// Its commands are for its own lab, and its pictures for the one window.
void hand_over(Frame& rerun, Frame& frame) {
  std::ranges::copy(rerun.panes, std::back_inserter(frame.panes));
  for (const Command& any : rerun.commands) {
    std::visit(
        [&](const auto& one) {
          if constexpr (std::is_constructible_v<decltype(command::ToRerun::command), decltype(one)>)
            frame.send(command::ToRerun{one});
        },
        any);
  }
}

}  // namespace

void program_panels(Frame& frame, Rect area, Rect row) {
  const ProgramState& program = frame.lab.program;
  ProgramView& own = frame.program;
  follow_chosen_pane(frame);
  std::optional<Frame> inner;
  Frame* rerun = nullptr;
  if (program.rerun != nullptr) {
    rerun = &inner.emplace(
        Frame{*program.rerun, frame.presenter, own.view, own.player, frame.editor, own, frame.arrays, {}});
    request_extras(*rerun);
  }
  own.player.update(rerun != nullptr ? rerun->lab : frame.lab, ImGui::GetIO().DeltaTime);

  const Pane pane = own.pane;
  if (rerun != nullptr && own.block_to_open && own.block_to_open->second == program.step &&
      program.saved == 0)
    rerun->send(command::OpenBlock{std::exchange(own.block_to_open, std::nullopt)->first});
  if (pane >= Pane::step) {
    launch_pane(frame, rerun, area.inset(px(12), px(2)));
    choose_programs_launch(frame, {{area.min.x + px(12), row.min.y}, {area.min.x + px(300), row.max.y}});
  } else {
    launch_and_buffers(frame, rerun, area);
  }
  // The inspector has asked to step through its block.
  if (pane == Pane::inspect && own.view.tab == Tab::step) choose_pane(frame, Pane::step);
  program_pane_row(frame, row);
  notices(rerun != nullptr && rerun->lab.notice ? *rerun : frame, area);
  if (rerun != nullptr) hand_over(*rerun, frame);
}

}  // namespace warpglass::gui
