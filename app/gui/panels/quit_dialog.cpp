#include <GLFW/glfw3.h>

#include "app/gui/panels/panels.hpp"

namespace warpglass::gui {

void quit_dialog(Frame& frame) {
  auto area = begin_dialog("Your kernel is not saved", {px(620), px(200)});
  if (!area) return;
  ViewState& view = frame.view;
  Rect footer = area->cut_bottom(px(34));
  draw_paragraph(
      *area,
      "The editor's text could not be kept for the next start; the disk may be full. If you quit now, it is lost. "
      "Save it on another disk, or copy it and paste it somewhere before you quit.",
      {});
  if (button_at_right(footer, "Save as…", Look::primary)) view.dialog = Dialog::save_kernel;
  if (button_at_right(footer, "Cancel") || frame.pressed(GLFW_KEY_ESCAPE)) view.dialog = Dialog::none;
  if (const auto& draft = frame.lab.editor.draft; button_at_right(footer, "Copy the text") && draft)
    ImGui::SetClipboardText(draft->file.text.c_str());
  if (button_at_left(footer, "Quit and lose it")) view.quit = view.quit_confirmed = true;
  if (view.dialog != Dialog::confirm_quit) {
    view.restart = false;
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace warpglass::gui
