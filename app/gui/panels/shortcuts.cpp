#include <GLFW/glfw3.h>

#include <array>

#include "app/gui/panels/panels.hpp"
#include "app/gui/player.hpp"

namespace warpglass::gui {
namespace {

struct Shortcut {
  const char* keys;
  const char* what;
  int key = GLFW_KEY_UNKNOWN;  // a mouse gesture, which its panel handles
  int modifiers = 0;
  void (*act)(Frame&) = nullptr;
};

void step_variant(Frame& frame, int step) {
  const Plan& plan = *frame.lab.plan;
  const std::vector<const Variant*> ladder = variants_for(plan.job);
  const auto place = std::ranges::find(ladder, plan.variant) - ladder.begin() + step;
  if (place >= 0 && place < std::ssize(ladder))
    frame.send(command::SelectVariant{ladder[static_cast<std::size_t>(place)]->name});
}

constexpr int control = GLFW_MOD_CONTROL;

constexpr std::array shortcuts{
    Shortcut{"Ctrl+O", "Open a picture", GLFW_KEY_O, control, [](Frame& f) { f.view.dialog = Dialog::open; }},
    Shortcut{"Ctrl+S", "Save the output, or the kernel", GLFW_KEY_S, control,
             [](Frame& f) {
               if (f.view.shows(Tab::editor) && f.lab.workshop.draft) {
                 save_kernel(f);
               } else {
                 f.view.dialog = Dialog::save;
               }
             }},
    Shortcut{"Ctrl+Enter", "Run your kernel", GLFW_KEY_ENTER, control,
             [](Frame& f) { f.send(command::RunKernel{}); }},
    Shortcut{"E", "Editor", GLFW_KEY_E, 0, [](Frame& f) { f.view.show(Tab::editor); }},
    Shortcut{"Ctrl+Shift+S", "Save the lab", GLFW_KEY_S, control | GLFW_MOD_SHIFT,
             [](Frame& f) { f.view.dialog = Dialog::save_lab; }},
    Shortcut{"Right", "Next picture in the folder", GLFW_KEY_RIGHT, 0,
             [](Frame& f) { f.send(command::StepPicture{1}); }},
    Shortcut{"Left", "Previous picture", GLFW_KEY_LEFT, 0,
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
    Shortcut{",", "Step the replay back", GLFW_KEY_COMMA, 0, [](Frame& f) { f.player.step(-1); }},
    Shortcut{".", "Step the replay on", GLFW_KEY_PERIOD, 0, [](Frame& f) { f.player.step(1); }},
    Shortcut{"I", "Inspect", GLFW_KEY_I, 0, [](Frame& f) { f.view.show(Tab::inspect); }},
    Shortcut{"W", "Why", GLFW_KEY_W, 0, [](Frame& f) { f.view.show(Tab::why); }},
    Shortcut{"P", "Pin the result", GLFW_KEY_P, 0,
             [](Frame& f) {
               f.send(command::Act::pin_result);
               f.view.show(Tab::history);
             }},
    Shortcut{"T", "Light or dark", GLFW_KEY_T, 0, [](Frame& f) { f.view.light_theme = !f.view.light_theme; }},
    Shortcut{"Space", "Pause the measuring", GLFW_KEY_SPACE, 0,
             [](Frame& f) { f.send(command::SetPaused{!f.lab.paused}); }},
    Shortcut{"Esc", "Dismiss a notice", GLFW_KEY_ESCAPE, 0,
             [](Frame& f) { f.send(command::DismissNotice{}); }},
    Shortcut{"F1", "This list", GLFW_KEY_F1, 0, [](Frame& f) { f.view.dialog = Dialog::shortcuts; }},
    Shortcut{"Ctrl+Q", "Quit", GLFW_KEY_Q, control, [](Frame& f) { f.view.quit = true; }},
    Shortcut{"Wheel", "Zoom, or step a slider"},
    Shortcut{"Drag", "Pan, or move the wipe"},
    Shortcut{"Drop", "Open a file"},
};

}  // namespace

void handle_shortcuts(Frame& frame) {
  if (ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
  // Used keys go no further: the dialog that one opens must not also see it.
  for (const KeyPress press : std::exchange(frame.keys, {})) {
    for (const Shortcut& shortcut : shortcuts) {
      if (shortcut.act != nullptr && shortcut.key == press.key && shortcut.modifiers == press.modifiers)
        shortcut.act(frame);
    }
  }
}

void shortcuts_dialog(Frame& frame) {
  constexpr std::size_t rows = (shortcuts.size() + 1) / 2;
  auto area = begin_dialog("Keys and mouse", {px(780), px(140) + px(32) * rows});
  if (!area) return;
  Rect footer = area->cut_bottom(px(34));
  std::array columns{area->cut_left(area->width() / 2), *area};
  for (std::size_t i = 0; i < shortcuts.size(); ++i) {
    Rect row = columns[i / rows].cut_top(px(32));
    const Rect cap = row.cut_left(px(116)).inset(px(2), px(3));
    fill(cap, palette().card, px(6));
    draw_text(cap, shortcuts[i].keys, {Font::small_code, palette().gpu}, Align::centre);
    draw_text(row.inset(px(12), 0), shortcuts[i].what);
  }
  if (button_at_right(footer, "Close", Look::primary) || frame.pressed(GLFW_KEY_ESCAPE) ||
      frame.pressed(GLFW_KEY_F1)) {
    frame.view.dialog = Dialog::none;
    ImGui::CloseCurrentPopup();
  }
  draw_text(footer, "Warpglass " WARPGLASS_VERSION ", MIT licence", faint());
  ImGui::EndPopup();
}

}  // namespace warpglass::gui
