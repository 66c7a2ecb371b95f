#include "app/gui/kit/widgets.hpp"

#include <utility>

#include "app/gui/kit/imgui_compat.hpp"
#include "app/gui/kit/landmarks.hpp"

namespace warpglass::gui {
namespace {

int grow_text(ImGuiInputTextCallbackData* data) {
  auto& text = *static_cast<std::string*>(data->UserData);
  text.resize(static_cast<std::size_t>(data->BufTextLen));
  data->Buf = text.data();
  return 0;
}

}  // namespace

Touch touch(std::string_view name, Rect area) {
  if (area.width() <= 0 || area.height() <= 0) return {};
  ImGui::SetCursorScreenPos(area.min);
  ImGui::PushID(name.begin(), name.end());
  const bool clicked = ImGui::InvisibleButton("touch", area.size());
  ImGui::PopID();
  mark_control(name, area);
  return {clicked, ImGui::IsItemHovered(), ImGui::IsItemActive()};
}

float button_width(std::string_view label) { return std::round(text_size(label, Font::body).x) + px(22); }

bool button(Rect area, std::string_view label, Look look) {
  const Palette& p = palette();
  const Touch state = look == Look::disabled ? Touch{} : touch(label, area);
  ImU32 back = state.hovered ? p.raised : p.card;
  ImU32 ink = p.text;
  switch (look) {
    case Look::plain: break;
    case Look::quiet:
      back = state.hovered ? p.raised : 0;
      ink = state.hovered ? p.text : p.muted;
      break;
    case Look::selected:
      back = blended(p.card, p.gpu, 0.2f);
      ink = p.gpu;
      break;
    case Look::primary:
      back = blended(p.gpu, p.text, state.hovered ? 0.25f : 0);
      ink = p.on_accent;
      break;
    case Look::disabled: ink = p.faint; break;
  }
  fill(area, back, px(6));
  draw_text(area, label, {Font::body, ink}, Align::centre);
  return state.clicked;
}

bool button_at_left(Rect& row, std::string_view label, Look look) {
  const bool clicked = button(row.cut_left(button_width(label)), label, look);
  row.cut_left(px(8));
  return clicked;
}

bool button_at_right(Rect& row, std::string_view label, Look look) {
  const bool clicked = button(row.cut_right(button_width(label)), label, look);
  row.cut_right(px(8));
  return clicked;
}

std::optional<std::size_t> segmented(Rect& row, std::span<const std::string_view> labels,
                                     std::size_t chosen) {
  float width = 0;
  for (const std::string_view label : labels) width += button_width(label);
  Rect group = row.cut_left(width);
  row.cut_left(px(8));
  fill(group, palette().card, px(6));
  std::optional<std::size_t> choice;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (button(group.cut_left(button_width(labels[i])), labels[i],
               i == chosen ? Look::selected : Look::quiet))
      choice = i;
  }
  return choice;
}

bool toggle(Rect area, std::string_view name, bool on) {
  const Touch state = touch(name, area);
  const ImVec2 end = area.right_middle();
  const Rect track{end - ImVec2(px(34), px(9)), end + ImVec2(0, px(9))};
  fill(track, on ? palette().gpu : palette().raised, px(9));
  draw_dot({on ? track.max.x - px(9) : track.min.x + px(9), end.y}, px(6.5f),
           on ? palette().on_accent : palette().muted);
  area.cut_right(px(42));
  draw_text(area, name, state.hovered ? Style{Font::small} : muted(), Align::right);
  return state.clicked;
}

bool numbered_card(Rect area, int number, std::string_view title, std::string_view text, ImU32 colour) {
  const Touch state = touch(title, area);
  fill(area, state.hovered ? palette().raised : palette().card, px(9));
  const bool roomy = area.height() >= px(80);
  Rect words = area.inset(px(roomy ? 18 : 10), px(roomy ? 14 : 6));
  const float radius = px(roomy ? 20 : 15);
  const ImVec2 badge = words.cut_left(2 * radius).centre();
  draw_dot(badge, radius, colour);
  draw_text(badge, std::to_string(number), {roomy ? Font::lesson_strong : Font::strong, palette().on_accent},
            Align::centre);
  words.cut_left(px(roomy ? 18 : 10));
  draw_text(words.cut_top(words.height() * 0.55f), title, {roomy ? Font::lesson_strong : Font::strong});
  draw_text(words, text, muted(roomy ? Font::body : Font::small));
  return state.clicked;
}

bool begin_dropdown(Rect area, const char* name, std::string_view shown) {
  const Touch state = touch(name, area);
  fill(area, state.hovered ? palette().raised : palette().card, px(6));
  Rect inside = area.inset(px(10), 0);
  const ImVec2 tip = inside.cut_right(px(12)).centre() + ImVec2(0, px(2));
  for (const float side : {-1.0f, 1.0f})
    draw_line(tip, tip + ImVec2(side * px(4), -px(4)), palette().muted, px(1.5f));
  draw_text(inside, shown);
  if (state.clicked) ImGui::OpenPopup(name);
  if (!ImGui::IsPopupOpen(name)) return false;
  const float room_below = ImGui::GetIO().DisplaySize.y - area.max.y;
  const bool upwards = area.min.y > room_below;
  const bool leftwards = area.min.x > ImGui::GetIO().DisplaySize.x - area.max.x;
  ImGui::SetNextWindowPos(
      {leftwards ? area.max.x : area.min.x, upwards ? area.min.y - px(4) : area.max.y + px(4)}, 0,
      {leftwards ? 1.0f : 0.0f, upwards ? 1.0f : 0.0f});
  ImGui::SetNextWindowSizeConstraints({area.width(), 0},
                                      {FLT_MAX, std::max(room_below, area.min.y) - px(12)});
  return ImGui::BeginPopup(name, ImGuiWindowFlags_NoMove);
}

bool menu_item(const std::string& label, const char* shortcut, bool selected, bool enabled) {
  const bool chosen = ImGui::MenuItem(label.c_str(), shortcut, selected, enabled);
  mark_last_item(label);
  return chosen;
}

bool text_field(Rect area, const char* name, std::string& text, bool take_focus) {
  request_glyphs(text);
  ImGui::SetCursorScreenPos(area.min);
  ImGui::PushID(name);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      {px(8), std::floor((area.height() - ImGui::GetFontSize()) / 2)});
  if (take_focus) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(area.width());
  const bool entered =
      ImGui::InputText("##field", text.data(), text.size() + 1,
                       ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll |
                           ImGuiInputTextFlags_CallbackResize,
                       grow_text, &text);
  ImGui::PopStyleVar();
  ImGui::PopID();
  mark_control(name, area);
  if (ImGui::IsItemActive()) outline(area, palette().gpu, px(6));
  return entered;
}

void tooltip(Rect area, std::string_view text) {
  const ImGuiIO& io = ImGui::GetIO();
  static double last_move = 0;
  if (io.MouseDelta.x != 0 || io.MouseDelta.y != 0 || ImGui::IsAnyMouseDown()) last_move = ImGui::GetTime();
  if (text.empty() || ImGui::GetTime() - last_move < 0.4 || !ImGui::IsWindowHovered() ||
      !ImGui::IsMouseHoveringRect(area.min, area.max)) {
    return;
  }
  ImGui::BeginTooltip();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  Rect inside{corner, corner + ImVec2(px(360), 0)};
  ImGui::Dummy(text_size(text, Font::small, inside.width()));
  draw_paragraph(inside, text, {Font::small});
  ImGui::EndTooltip();
}

ScrollArea::ScrollArea(const char* name, Rect area, ImVec2 content_size) {
  ImGui::SetCursorScreenPos(area.min);
  ImGui::SetNextWindowContentSize(content_size);
  ImGui::BeginChild(name, {std::max(area.width(), 1.0f), std::max(area.height(), 1.0f)}, false,
                    content_size.x > 0 ? ImGuiWindowFlags_HorizontalScrollbar : 0);
  const float bar = content_size.y > area.height() ? ImGui::GetStyle().ScrollbarSize + px(2) : 0;
  content.min = ImGui::GetCursorScreenPos();
  content.max = content.min + ImVec2(std::max(content_size.x, area.width() - bar), content_size.y);
}

bool ScrollArea::needs_placing(ImVec2 layout) {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const auto changed = [&](const char* name, float now) {
    return std::abs(std::exchange(*storage.GetFloatRef(ImGui::GetID(name)), now) - now) >= 1;
  };
  const bool x_changed = changed("layout x", layout.x);
  const bool y_changed = changed("layout y", layout.y);
  int& frames_placed = *storage.GetIntRef(ImGui::GetID("frames placed"));
  if (x_changed || y_changed) frames_placed = 0;
  // Twice, because the scroll range is known from a window's second frame on.
  if (frames_placed == 2) return false;
  ++frames_placed;
  return true;
}

void ScrollArea::follow(Rect row) const {
  const float top = row.min.y - content.min.y;
  const float room = ImGui::GetWindowHeight();
  if (needs_placing({top, room}))
    ImGui::SetScrollY(std::min(top, std::max(ImGui::GetScrollY(), top + row.height() - room)));
}

std::optional<Rect> begin_dialog(const char* title, ImVec2 size) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
  ImGui::SetNextWindowPos(screen * 0.5f, ImGuiCond_Always, {0.5f, 0.5f});
  ImGui::SetNextWindowSize({std::min(size.x, screen.x - px(24)), std::min(size.y, screen.y - px(24))});
  constexpr ImGuiWindowFlags flags =
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse;
  if (!ImGui::BeginPopupModal(title, nullptr, flags)) return std::nullopt;
  Rect area =
      Rect{ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize()}.inset(px(22), px(18));
  draw_text(area.cut_top(px(36)), title, {Font::large});
  area.cut_top(px(10));
  return area;
}

}  // namespace warpglass::gui
