#include "app/gui/panels/shortcuts.hpp"

#include <GLFW/glfw3.h>

#include <array>

#include "app/gui/editor/code_editor.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/player.hpp"
#include "app/gui/program/program_view.hpp"
#include "core/base/text.hpp"
#include "core/lab/command_line.hpp"

namespace warpglass::gui {
namespace {

void step_variant(Frame& frame, int step) {
  const Plan& plan = *frame.lab.plan;
  const std::vector<const Variant*> ladder = variants_for(plan.job);
  const auto place = std::ranges::find(ladder, plan.variant) - ladder.begin() + step;
  if (place >= 0 && place < std::ssize(ladder))
    frame.send(command::SelectVariant{ladder[static_cast<std::size_t>(place)]->name});
}

void write_code(Frame& frame) {
  frame.view.show(Tab::editor);
  if (frame.lab.editor.draft) frame.editor.focus();
}

void step_by(Frame& frame, StepView::Unit unit, int direction) {
  const bool of_program = frame.lab.program.is_open && frame.view.workspace == WorkspaceId::code;
  if (frame.view.shows(Tab::step)) {
    (of_program ? frame.program.view : frame.view).step.move(unit, direction);
  } else if (unit == StepView::Unit::line && !frame.view.shows(Tab::replay)) {
    frame.send(command::StepVideo{direction});
  } else if (unit == StepView::Unit::line) {
    frame.player.step(direction);
  }
}

void escape(Frame& frame) {
  if (frame.lab.notice) {
    frame.send(command::DismissNotice{});
  } else if (!std::exchange(frame.view.welcome, false)) {
    frame.view.presenting = false;
  }
}

// Which way a key moves through a lesson, or zero. Clickers differ in which of these they send.
int lesson_direction(int key, bool lesson_has_screen) {
  if (key == GLFW_KEY_PAGE_DOWN || key == GLFW_KEY_PAGE_UP) return key == GLFW_KEY_PAGE_DOWN ? 1 : -1;
  if (!lesson_has_screen) return 0;
  if (key == GLFW_KEY_RIGHT || key == GLFW_KEY_DOWN || key == GLFW_KEY_SPACE) return 1;
  return key == GLFW_KEY_LEFT || key == GLFW_KEY_UP ? -1 : 0;
}

// Keypads, other layouts and clickers have their own ways to say some keys.
KeyPress usual_form(KeyPress press) {
  press.modifiers &= GLFW_MOD_SHIFT | GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER;
  if (press.key == GLFW_KEY_KP_ADD) press.key = GLFW_KEY_EQUAL;
  if (press.key == GLFW_KEY_KP_SUBTRACT) press.key = GLFW_KEY_MINUS;
  if (press.key == GLFW_KEY_KP_ENTER) press.key = GLFW_KEY_ENTER;
  if (press.key == GLFW_KEY_F11) press.key = GLFW_KEY_F5;
  if (press.key == GLFW_KEY_F5 || press.key == GLFW_KEY_EQUAL) press.modifiers &= ~GLFW_MOD_SHIFT;
  return press;
}

constexpr std::array table{
    Shortcut{"Page Down", "Next step, or reveal"},
    Shortcut{"Page Up", "Previous step"},
    Shortcut{"Ctrl+1", "Explore", GLFW_KEY_1, GLFW_MOD_CONTROL,
             [](Frame& f) { f.view.workspace = WorkspaceId::explore; }},
    Shortcut{"Ctrl+2", "Code", GLFW_KEY_2, GLFW_MOD_CONTROL, write_code},
    Shortcut{"Ctrl+3", "Teach", GLFW_KEY_3, GLFW_MOD_CONTROL,
             [](Frame& f) { f.view.workspace = WorkspaceId::teach; }},
    Shortcut{"X", "The lesson, or the whole lab", GLFW_KEY_X, 0,
             [](Frame& f) {
               if (f.lab.lesson_state.lesson)
                 f.view.workspace =
                     f.view.workspace == WorkspaceId::teach ? WorkspaceId::explore : WorkspaceId::teach;
             }},
    Shortcut{"F5", "Present on the whole screen", GLFW_KEY_F5, 0,
             [](Frame& f) { f.view.presenting = !f.view.presenting; }},
    Shortcut{"Ctrl+=", "Larger type", GLFW_KEY_EQUAL, GLFW_MOD_CONTROL,
             [](Frame& f) { f.view.zoom_step = 1; }},
    Shortcut{"Ctrl+-", "Smaller type", GLFW_KEY_MINUS, GLFW_MOD_CONTROL,
             [](Frame& f) { f.view.zoom_step = -1; }},
    Shortcut{"Ctrl+0", "Usual type", GLFW_KEY_0, GLFW_MOD_CONTROL, [](Frame& f) { f.view.type_zoom = 100; }},
    Shortcut{"Ctrl+Shift+C", "Copy as command", GLFW_KEY_C, GLFW_MOD_CONTROL | GLFW_MOD_SHIFT,
             copy_as_command},
    Shortcut{"Ctrl+O", "Open a picture", GLFW_KEY_O, GLFW_MOD_CONTROL,
             [](Frame& f) { f.view.dialog = Dialog::open; }},
    Shortcut{"Ctrl+S", "Save the output, or the kernel", GLFW_KEY_S, GLFW_MOD_CONTROL,
             [](Frame& f) {
               if (f.view.shows(Tab::editor) && f.lab.editor.draft) {
                 save_kernel(f);
               } else {
                 f.view.dialog = Dialog::save;
               }
             }},
    Shortcut{"Ctrl+Enter", "Run your kernel", GLFW_KEY_ENTER, GLFW_MOD_CONTROL,
             [](Frame& f) { f.send(command::RunKernel{}); }},
    Shortcut{"E", "Editor", GLFW_KEY_E, 0, [](Frame& f) { f.view.show(Tab::editor); }},
    Shortcut{"Ctrl+Shift+S", "Save the lab", GLFW_KEY_S, GLFW_MOD_CONTROL | GLFW_MOD_SHIFT,
             [](Frame& f) { f.view.dialog = Dialog::save_lab; }},
    Shortcut{"Right", "Next step, or next picture", GLFW_KEY_RIGHT, 0,
             [](Frame& f) { f.send(command::StepPicture{1}); }},
    Shortcut{"Left", "Previous step or picture", GLFW_KEY_LEFT, 0,
             [](Frame& f) { f.send(command::StepPicture{-1}); }},
    Shortcut{"Down", "Next variant", GLFW_KEY_DOWN, 0, [](Frame& f) { step_variant(f, 1); }},
    Shortcut{"Up", "Previous variant", GLFW_KEY_UP, 0, [](Frame& f) { step_variant(f, -1); }},
    Shortcut{"1", "Wipe", GLFW_KEY_1, 0, [](Frame& f) { f.view.mode = CompareMode::wipe; }},
    Shortcut{"2", "Side by side", GLFW_KEY_2, 0, [](Frame& f) { f.view.mode = CompareMode::side_by_side; }},
    Shortcut{"3", "Difference", GLFW_KEY_3, 0, [](Frame& f) { f.view.mode = CompareMode::difference; }},
    Shortcut{"G", "Block grid", GLFW_KEY_G, 0, [](Frame& f) { f.view.block_grid = !f.view.block_grid; }},
    Shortcut{"F", "Fit the picture", GLFW_KEY_F, 0, [](Frame& f) { f.view.camera = {}; }},
    Shortcut{"=", "Zoom in", GLFW_KEY_EQUAL, 0, [](Frame& f) { f.view.zoom_by(2); }},
    Shortcut{"-", "Zoom out", GLFW_KEY_MINUS, 0, [](Frame& f) { f.view.zoom_by(0.5); }},
    Shortcut{"S", "Lower panel", GLFW_KEY_S, 0, [](Frame& f) { f.view.dock_open = !f.view.dock_open; }},
    Shortcut{"L", "Ladder", GLFW_KEY_L, 0, [](Frame& f) { f.view.show(Tab::ladder); }},
    Shortcut{"R", "Replay; play or pause it", GLFW_KEY_R, 0,
             [](Frame& f) {
               if (f.view.shows(Tab::replay)) f.player.toggle();
               f.view.show(Tab::replay);
             }},
    Shortcut{",", "Back: a frame, a block or a line", GLFW_KEY_COMMA, 0,
             [](Frame& f) { step_by(f, StepView::Unit::line, -1); }},
    Shortcut{".", "Step on", GLFW_KEY_PERIOD, 0, [](Frame& f) { step_by(f, StepView::Unit::line, 1); }},
    Shortcut{"[", "Back to a barrier", GLFW_KEY_LEFT_BRACKET, 0,
             [](Frame& f) { step_by(f, StepView::Unit::barrier, -1); }},
    Shortcut{"]", "On to a barrier", GLFW_KEY_RIGHT_BRACKET, 0,
             [](Frame& f) { step_by(f, StepView::Unit::barrier, 1); }},
    Shortcut{"D", "Step through a block", GLFW_KEY_D, 0, [](Frame& f) { f.view.show(Tab::step); }},
    Shortcut{"I", "Inspect", GLFW_KEY_I, 0, [](Frame& f) { f.view.show(Tab::inspect); }},
    Shortcut{"W", "Why", GLFW_KEY_W, 0, [](Frame& f) { f.view.show(Tab::why); }},
    Shortcut{"P", "Pin the result", GLFW_KEY_P, 0,
             [](Frame& f) {
               f.send(command::StudyAction::pin_result);
               f.view.show(Tab::history);
             }},
    Shortcut{"T", "Light or dark", GLFW_KEY_T, 0, [](Frame& f) { f.view.light_theme = !f.view.light_theme; }},
    Shortcut{"Space", "Pause, or go on", GLFW_KEY_SPACE, 0,
             [](Frame& f) { f.send(command::SetPaused{!f.lab.paused}); }},
    Shortcut{"Esc", "Dismiss, or stop presenting", GLFW_KEY_ESCAPE, 0, escape},
    Shortcut{"F1", "This list", GLFW_KEY_F1, 0, [](Frame& f) { f.view.dialog = Dialog::shortcuts; }},
    Shortcut{"Ctrl+Q", "Quit", GLFW_KEY_Q, GLFW_MOD_CONTROL, [](Frame& f) { f.view.quit = true; }},
    Shortcut{"Right click", "The editor's commands"},
    Shortcut{"Wheel", "Zoom, or step a slider"},
    Shortcut{"Drag", "Pan, or move the wipe"},
    Shortcut{"Drop", "Open a file"},
};

// Returns whether the key is used up.
bool take_shortcut(Frame& frame, KeyPress press) {
  const bool is_plain =
      (press.modifiers & GLFW_MOD_CONTROL) == 0 && press.key != GLFW_KEY_F1 && press.key != GLFW_KEY_F5;
  if (is_plain && frame.editor.has_keyboard()) return false;
  if (const int direction = lesson_direction(press.key, frame.view.workspace == WorkspaceId::teach);
      frame.lab.lesson_state.lesson && direction != 0) {
    frame.send(command::MoveInLesson{direction});
    return true;
  }
  const auto* shortcut = std::ranges::find_if(table, [&](const Shortcut& each) {
    return each.act != nullptr && KeyPress{each.key, each.modifiers} == press;
  });
  if (shortcut != table.end()) shortcut->act(frame);
  return shortcut != table.end();
}

}  // namespace

std::span<const Shortcut> shortcuts() { return table; }

void copy_as_command(Frame& frame) {
  const auto failure = attempt([&] {
    const ViewState& view = frame.view;
    const std::string line = command_line_of(
        frame.lab, {view.workspace == WorkspaceId::code ? Tab::editor : view.tab, view.mode, view.block_grid},
        view.workspace == WorkspaceId::teach);
    ImGui::SetClipboardText(line.c_str());
    frame.send(command::ShowNote{"Copied: " + printable(line)});
  });
  if (failure) frame.send(command::ShowError{failure->message()});
}

void handle_shortcuts(Frame& frame) {
  if (ImGui::GetIO().WantTextInput && (!frame.editor.has_keyboard() || frame.view.dialog != Dialog::none)) {
    if (frame.view.dialog == Dialog::none && frame.pressed(GLFW_KEY_Q, GLFW_MOD_CONTROL))
      frame.view.quit = true;
    return;
  }
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
    const auto leaves = [](KeyPress press) {
      return press.key == GLFW_KEY_ESCAPE || lesson_direction(press.key, false) != 0;
    };
    if (frame.view.dialog != Dialog::none || std::ranges::none_of(frame.keys, leaves)) return;
    // A menu closes as it loses the focus. Esc does no more than that; a clicker's key goes on.
    ImGui::SetWindowFocus();
    std::erase_if(frame.keys, [](KeyPress press) { return press.key == GLFW_KEY_ESCAPE; });
  }
  // A used key goes no further: the dialog that it opens must not also see it.
  std::erase_if(frame.keys, [&](KeyPress press) { return take_shortcut(frame, usual_form(press)); });
}

}  // namespace warpglass::gui
