#include "app/gui/kit/code_editor.hpp"

#include <algorithm>
#include <utility>

#include "app/gui/kit/code_view.hpp"
#include "app/gui/kit/imgui_compat.hpp"
#include "app/gui/kit/landmarks.hpp"
#include "app/gui/kit/widgets.hpp"

namespace warpglass::gui {
namespace {

constexpr Font editor_font = Font::code;

std::size_t start_of_line(std::string_view text, std::size_t at) {
  return at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
}

// A new line starts as far in as the one before, and further after a brace.
void indent(ImGuiInputTextCallbackData& data) {
  const std::string_view text(data.Buf, static_cast<std::size_t>(data.CursorPos - 1));
  const std::string_view line = text.substr(start_of_line(text, text.size()));
  const std::string margin =
      std::string(line.substr(0, line.find_first_not_of(" \t"))) + (line.ends_with('{') ? "  " : "");
  if (!margin.empty()) data.InsertChars(data.CursorPos, margin.c_str());
}

// Not rounded, as the text field's own advances are not.
float width_of(std::string_view text) {
  return font(editor_font)->CalcTextSizeA(font_size(editor_font), FLT_MAX, 0, text.begin(), text.end()).x;
}

void draw_line_of(const SourceLine& line, ImVec2 start, Rect area) {
  double left = start.x;
  for (const Token& token : line) {
    if (left > area.max.x) break;
    const double right = left + width_of(token.text);
    if (right >= area.min.x)
      draw_text(ImVec2(static_cast<float>(left), start.y), token.text, {editor_font, colour_of(token.kind)});
    left = right;
  }
}

}  // namespace

int CodeEditor::on_edit(ImGuiInputTextCallbackData* data) {
  CodeEditor& editor = *static_cast<CodeEditor*>(data->UserData);
  if (data->EventFlag == ImGuiInputTextFlags_CallbackResize) {
    editor.buffer_.resize(static_cast<std::size_t>(data->BufTextLen));
    data->Buf = editor.buffer_.data();
    return 0;
  }
  if (editor.wanted_line_ != 0) {
    const std::string_view text(data->Buf, static_cast<std::size_t>(data->BufTextLen));
    std::size_t at = 0;
    for (int line = 1; line < editor.wanted_line_; ++line)
      at = std::min(text.find('\n', at), text.size() - 1) + 1;
    data->CursorPos = data->SelectionStart = data->SelectionEnd = static_cast<int>(at);
    editor.wanted_line_ = 0;
    editor.caret_ = -1;
  } else if (editor.typing_ && data->BufTextLen > editor.length_before_ && data->CursorPos > 0 &&
             data->Buf[data->CursorPos - 1] == '\n') {
    indent(*data);
  }
  editor.length_before_ = data->BufTextLen;
  editor.caret_moved_ = std::exchange(editor.caret_, data->CursorPos) != data->CursorPos;
  return 0;
}

void CodeEditor::keep_caret_in_view(ImVec2 caret, Rect area) const {
  if (!caret_moved_) return;
  const Rect view = area.inset(px(48), px(30));
  const auto beyond = [](float at, float low, float high) {
    return at - std::clamp(at, low, std::max(low, high));
  };
  ImGui::SetScrollX(std::max(0.0f, ImGui::GetScrollX() + beyond(caret.x, view.min.x, view.max.x)));
  ImGui::SetScrollY(std::max(0.0f, ImGui::GetScrollY() + beyond(caret.y, view.min.y, view.max.y)));
}

std::optional<std::string> CodeEditor::draw(Rect area, int document, const std::string& text, bool editable,
                                            const std::map<int, Remark>& remarks, bool escape_pressed) {
  if (std::exchange(document_, document) != document || buffer_ != text) ++generation_;
  buffer_ = text;
  request_glyphs(buffer_);
  const float line_height = font_size(editor_font);
  const float gutter = text_size("00000", editor_font).x;
  const ImVec2 extent =
      font(editor_font)->CalcTextSizeA(line_height, FLT_MAX, 0, text.data(), text.data() + text.size());
  const float room = ImGui::GetStyle().ScrollbarSize + px(4);
  // Larger than its text, so that the field never scrolls by itself.
  const ImVec2 content{std::max(gutter + extent.x + px(60), area.width() - room),
                       std::max(extent.y + 4 * line_height, area.height() - room)};
  fill(area, palette().stage);
  ImGui::PushID(document);
  std::optional<std::string> changed;
  {
    const ScrollArea scroll("editor", area, content);
    const ImVec2 origin = scroll.content.min + ImVec2(gutter, px(6));
    ImGui::SetCursorScreenPos(origin);
    ImGui::PushID(generation_);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_ScrollbarSize, 0);
    for (const ImGuiCol role : {ImGuiCol_Text, ImGuiCol_FrameBg}) ImGui::PushStyleColor(role, 0U);
    compat::push_font(font(editor_font), line_height);
    if (std::exchange(take_focus_, false) || wanted_line_ != 0) ImGui::SetKeyboardFocusHere();
    caret_moved_ = false;
    const ImGuiInputTextFlags flags = ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_CallbackResize |
                                      ImGuiInputTextFlags_NoHorizontalScroll |
                                      (editable ? 0 : ImGuiInputTextFlags_ReadOnly) |
                                      ImGuiInputTextFlags_CallbackAlways;
    // Room for the indentation that on_edit() adds.
    buffer_.reserve(buffer_.size() + 256);
    ImGui::InputTextMultiline("##code", buffer_.data(), buffer_.capacity() + 1,
                              content - ImVec2(gutter, px(6)), flags, on_edit, this);
    const bool active = ImGui::IsItemActive();
    typing_ = active && !ImGui::GetIO().KeyCtrl;
    ImGui::PopFont();
    ImGui::PopStyleColor(2);
    ImGui::PopStyleVar(2);
    ImGui::PopID();
    // To ImGui, Escape means "undo everything since the click".
    if (escape_pressed && buffer_ != text) {
      buffer_ = text;
      ++generation_;
    }
    if (buffer_ != text) changed = buffer_;

    const std::vector<SourceLine> lines = highlight(buffer_);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const ImVec2 start = origin + ImVec2(0, line_height * (static_cast<float>(i) + 0.5f));
      if (start.y < area.min.y - line_height || start.y > area.max.y + line_height) continue;
      const auto remark = remarks.find(static_cast<int>(i + 1));
      Style number = faint(editor_font);
      if (remark != remarks.end()) {
        const Rect band{{area.min.x, start.y - line_height / 2}, {area.max.x, start.y + line_height / 2}};
        fill(band, faded(number.colour = remark->second.colour, 0.2f));
        tooltip({band.min, {origin.x, band.max.y}}, remark->second.text);
      }
      draw_text(start - ImVec2(gutter * 0.3f, 0), std::to_string(i + 1), number, Align::right);
      draw_line_of(lines[i], start, area);
    }
    if (active) {
      const std::string_view before =
          std::string_view(buffer_).substr(0, static_cast<std::size_t>(std::max(caret_, 0)));
      const ImVec2 caret =
          origin + ImVec2(width_of(before.substr(start_of_line(before, before.size()))),
                          line_height * static_cast<float>(std::ranges::count(before, '\n')));
      fill({caret, caret + ImVec2(px(2), line_height)}, palette().gpu);
      keep_caret_in_view(caret, area);
    }
  }
  ImGui::PopID();
  mark_control("Code", area);
  return changed;
}

}  // namespace warpglass::gui
