#include <GLFW/glfw3.h>

#include "app/gui/kit/code_editor.hpp"
#include "app/gui/panels/findings_look.hpp"
#include "app/gui/panels/panels.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

void kernel_menu(Frame& frame, Rect area) {
  const EditorState& editor = frame.lab.editor;
  const auto& draft = editor.draft;
  if (!begin_dropdown(area, "Kernel file", draft ? draft->name() + (draft->unsaved ? " •" : "") : "New…"))
    return;
  const Plan& plan = *frame.lab.plan;
  if (menu_item("A starter for " + plan.job.op, nullptr, false, plan.operation->yields_picture()))
    frame.send(command::NewKernel{false});
  if (menu_item("A copy of " + plan.job.variant, nullptr, false, plan.variant->takes_launch()))
    frame.send(command::NewKernel{true});
  if (menu_item("Open a .cu file…", "Ctrl+O")) frame.view.dialog = Dialog::open;
  if (menu_item("Save as…", nullptr, false, draft.has_value())) frame.view.dialog = Dialog::save_kernel;
  if (menu_item(draft && draft->unsaved ? "Discard the unsaved text" : "Close", nullptr, false,
                draft.has_value()))
    frame.send(command::CloseKernel{});
  if (!editor.set_aside.empty()) ImGui::Separator();
  for (const Draft& other : editor.set_aside) {
    const ScopedId id(&other);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const std::string label = fmt::format("Unsaved: {}, {}", other.name(), other.op);
    if (!button({corner, corner + ImVec2(std::min(button_width(label), px(380)), px(28))}, label,
                Look::quiet))
      continue;
    frame.send(command::RestoreDraft{other.autosave_path});
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void operation_menu(Frame& frame, Rect area, const Draft& draft) {
  if (!begin_dropdown(area, "Kernel's operation", "for " + draft.op)) return;
  for (const Operation* operation : operations()) {
    if (menu_item(operation->name, nullptr, draft.op == operation->name))
      frame.send(command::EditKernel{draft.file.text, operation->name});
  }
  ImGui::EndPopup();
}

void draw_invitation(Frame& frame, Rect area) {
  const Plan& plan = *frame.lab.plan;
  Rect middle =
      area.inset(std::max(px(16), (area.width() - px(560)) / 2), std::max(0.0f, area.height() / 2 - px(70)));
  draw_text(middle.cut_top(px(40)), "Write a kernel of your own", {Font::large});
  draw_paragraph(
      middle,
      "It runs like any variant, and is checked for mistakes that a picture hides. A file that you open runs again whenever you save it.",
      muted(Font::body));
  middle.cut_top(px(12));
  Rect row = middle.cut_top(px(34));
  if (button_at_left(row, "Start from a starter",
                     plan.operation->yields_picture() ? Look::primary : Look::disabled))
    frame.send(command::NewKernel{false});
  if (button_at_left(row, "Copy " + plan.job.variant,
                     plan.variant->takes_launch() ? Look::plain : Look::disabled))
    frame.send(command::NewKernel{true});
  if (button_at_left(row, "Open a file…")) frame.view.dialog = Dialog::open;
}

// The gravest finding, under the text.
void draw_first_finding(Frame& frame, Rect& area, const Finding& finding) {
  const float height =
      std::min(text_size(finding.message, Font::small, area.width() - px(32)).y, 3 * font_size(Font::small));
  const Rect strip = area.cut_bottom(height + px(14));
  const ClipTo clip(strip);
  const Touch state = touch("First finding", strip);
  fill(strip, blended(palette().panel, colour_of(finding), state.hovered ? 0.22f : 0.14f));
  Rect inside = strip.inset(px(16), px(7));
  draw_paragraph(inside, finding.message, {Font::small});
  if (state.clicked) frame.editor.go_to_line(finding.line);
}

}  // namespace

void save_kernel(Frame& frame) {
  const auto& draft = frame.lab.editor.draft;
  if (draft && draft->path.empty()) frame.view.dialog = Dialog::save_kernel;
  if (draft && !draft->path.empty()) frame.send(command::SaveKernel{});
}

void editor_panel(Frame& frame, Rect area) {
  const EditorState& editor = frame.lab.editor;
  Rect row = area.cut_top(px(38)).inset(px(12), 0);
  row.cut_bottom(px(8));
  if (editor.draft || !editor.set_aside.empty()) kernel_menu(frame, row.cut_left(px(180)));
  if (!editor.draft) {
    draw_invitation(frame, area);
    return;
  }
  const Draft& draft = *editor.draft;
  row.cut_left(px(8));
  operation_menu(frame, row.cut_left(px(136)), draft);
  row.cut_left(px(8));
  const bool run = button_at_left(row, "Run", Look::primary);
  const bool save = button_at_left(row, "Save", draft.file.editable ? Look::plain : Look::disabled);
  const auto [status, colour] = status_of(editor);
  if (touch("Kernel's status", row).clicked) frame.view.show(Tab::findings);
  draw_text(row, draft.file.editable ? status : "read-only here; " + status, {Font::small, colour},
            Align::right);

  std::map<int, CodeEditor::Remark> remarks;
  if (editor.review && !editor.review->findings.empty()) {
    draw_first_finding(frame, area, editor.review->findings.front());
    // After lines are added or removed, the findings' line numbers are out of date.
    if (std::ranges::count(editor.run_text, '\n') == std::ranges::count(draft.file.text, '\n')) {
      for (const Finding& finding : editor.review->findings)
        remarks.try_emplace(finding.line, finding.message, colour_of(finding));
    }
  }
  if (auto text = frame.editor.draw(area, editor.drafts_opened, draft.file.text, draft.file.editable, remarks,
                                    frame.pressed(GLFW_KEY_ESCAPE)))
    frame.send(command::EditKernel{std::move(*text), draft.op});
  // While the field has the keyboard, the usual shortcuts are off.
  const bool entered =
      frame.pressed(GLFW_KEY_ENTER, GLFW_MOD_CONTROL) || frame.pressed(GLFW_KEY_KP_ENTER, GLFW_MOD_CONTROL);
  if (run || entered) frame.send(command::RunKernel{});
  if (entered) frame.editor.focus();
  if (save || (frame.view.dialog == Dialog::none && frame.pressed(GLFW_KEY_S, GLFW_MOD_CONTROL)))
    save_kernel(frame);
}

}  // namespace warpglass::gui
