#include "app/gui/editor/code_editor.hpp"
#include "app/gui/panels/findings_look.hpp"
#include "app/gui/panels/panels.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/starters.hpp"

namespace warpglass::gui {
namespace {

void new_menu(Frame& frame, Rect area) {
  if (!begin_dropdown(area, "New", "New")) return;
  const Plan& plan = *frame.lab.plan;
  if (menu_item("A filter")) frame.send(command::NewKernel{"filter"});
  if (plan.operation->has_baselines() && menu_item("A starter for " + plan.job.op))
    frame.send(command::NewKernel{plan.job.op});
  if (plan.variant->can_be_copied() && menu_item("A copy of " + plan.job.variant))
    frame.send(command::CopyKernel{});
  if (!plan.operation->exercise && menu_item("A Numba starter for " + plan.job.op))
    frame.send(command::NewKernel{plan.job.op, "", true});
  const auto examples = [&](const char* title, const char* op, const std::vector<Example>& all) {
    ImGui::Separator();
    ImGui::TextDisabled("%s", title);
    for (const Example& example : all) {
      if (menu_item(example.name)) frame.send(command::NewKernel{op, example.name});
      tooltip({ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}, example.summary);
    }
  };
  examples("Filters", "filter", filter_examples());
  examples("Whole programs", "program", program_examples());
  ImGui::EndPopup();
}

void kernel_menu(Frame& frame, Rect area) {
  const EditorState& editor = frame.lab.editor;
  const auto& draft = editor.draft;
  if (!begin_dropdown(area, "Kernel file", draft ? draft->name() + (draft->unsaved ? " •" : "") : "No file"))
    return;
  if (menu_item("Open a .cu, .py, .f90 or .ptx file…", "Ctrl+O")) frame.view.dialog = Dialog::open;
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
  const std::string op = frame.lab.program.is_open ? "program" : draft.op;
  if (!begin_dropdown(area, "Kernel's operation", (is_listed("filter program", op) ? "as a " : "for ") + op))
    return;
  std::vector<std::string> names;
  for (const Operation* operation : operations_with_filter()) names.push_back(operation->name);
  names.emplace_back("program");
  for (const std::string& name : names) {
    if (!menu_item(name, nullptr, op == name)) continue;
    frame.send(command::EditKernel{draft.file.text, name});
    // Text that the user has not run is not run for them.
    if (draft.file.text == frame.lab.editor.run_text) frame.send(command::RunKernel{});
  }
  ImGui::EndPopup();
}

void draw_invitation(Frame& frame, Rect area) {
  const Plan& plan = *frame.lab.plan;
  const ClipTo clip(area);
  Rect middle =
      area.inset(std::max(px(16), (area.width() - px(600)) / 2), std::max(0.0f, area.height() / 2 - px(330)));
  draw_text(middle.cut_top(px(44)), "Write a kernel of your own", {Font::large});
  draw_paragraph(
      middle,
      "It runs like any variant, and is checked for mistakes that a picture does not show. A file that you open runs again whenever you save it.",
      muted(Font::body));
  middle.cut_top(px(14));
  Rect row = middle.cut_top(px(34));
  if (button_at_left(row, "New filter", Look::primary)) frame.send(command::NewKernel{"filter"});
  if (!plan.operation->is_filter() && button_at_left(row, "Start " + plan.job.op))
    frame.send(command::NewKernel{plan.job.op});
  if (plan.variant->can_be_copied() && button_at_left(row, "Copy " + plan.job.variant))
    frame.send(command::CopyKernel{});
  if (row.width() >= button_width("Open a file…") && button_at_left(row, "Open a file…"))
    frame.view.dialog = Dialog::open;
  middle.cut_top(px(22));
  draw_heading(middle, "OR CHANGE AN EXAMPLE");
  for (const Example& example : filter_examples()) {
    const Rect card = middle.cut_top(px(46)).inset(0, px(3));
    const Touch state = touch(example.name, card);
    fill(card, state.hovered ? palette().raised : palette().card, px(8));
    Rect words = card.inset(px(14), 0);
    draw_text(words.cut_left(px(124)), example.name, {Font::strong, palette().gpu});
    draw_text(words, example.summary, muted());
    if (state.clicked) frame.send(command::NewKernel{"filter", example.name});
  }
  middle.cut_top(px(16));
  draw_heading(middle, "OR WATCH A WHOLE PROGRAM");
  row = middle.cut_top(px(36)).inset(0, px(3));
  for (const Example& example : program_examples()) {
    if (row.width() < button_width(example.name)) row = middle.cut_top(px(36)).inset(0, px(3));
    tooltip({row.min, {row.min.x + button_width(example.name), row.max.y}}, example.summary);
    if (button_at_left(row, example.name)) frame.send(command::NewKernel{"program", example.name});
  }
}

std::vector<Underline> underlines_of(const EditorState& editor) {
  std::vector<Underline> underlines;
  if (!editor.review) return underlines;
  for (const Finding& finding : editor.review->findings) {
    if (const auto range = range_of(finding, editor))
      underlines.push_back({*range, finding.message, colour_of(finding)});
  }
  return underlines;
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
  new_menu(frame, row.cut_left(px(76)));
  row.cut_left(px(8));
  if (editor.draft || !editor.set_aside.empty())
    kernel_menu(frame, row.cut_left(std::min(px(170), row.width() - px(290))));
  if (!editor.draft) {
    draw_invitation(frame, area);
    return;
  }
  const Draft& draft = *editor.draft;
  row.cut_left(px(8));
  if (!editor.exercise) {
    operation_menu(frame, row.cut_left(px(136)), draft);
    row.cut_left(px(8));
  }
  const bool run = button_at_left(row, "Run", Look::primary);
  const bool save = button_at_left(row, "Save", draft.file.editable ? Look::plain : Look::disabled);

  frame.editor.show(editor.drafts_opened, draft.file.text, draft.file.editable);
  Rect footer = area.cut_bottom(px(28)).inset(px(14), 0);
  if (auto text = frame.editor.draw(area, frame.keys, underlines_of(editor)))
    frame.send(command::EditKernel{std::move(*text), draft.op});
  if (run) frame.send(command::RunKernel{});
  if (save) save_kernel(frame);
  if (run) frame.editor.focus();

  const TextBuffer& buffer = frame.editor.buffer();
  const std::size_t caret = buffer.selection().caret;
  footer.cut_right(draw_text(
      footer, fmt::format("Line {}, column {}", buffer.line_of(caret) + 1, buffer.column_of(caret) + 1),
      faint(), Align::right));
  const auto [status, colour] = status_of(editor);
  if (touch("Kernel's status", footer).clicked) frame.view.show(Tab::findings);
  draw_text(footer, draft.file.editable ? status : "read-only here; " + status, {Font::small, colour});
}

}  // namespace warpglass::gui
