// Controls, each placed in a rectangle. A control's name is its ImGui identity and its landmark.
#pragma once

#include <cmath>
#include <optional>
#include <span>

#include "app/gui/kit/draw.hpp"

namespace warpglass::gui {

struct Touch {
  bool clicked = false;
  bool hovered = false;
  bool held = false;
};

// Keeps the controls of one row of a list apart from those of another with the same names.
class ScopedId {
 public:
  explicit ScopedId(const void* identity) { ImGui::PushID(identity); }
  explicit ScopedId(int identity) { ImGui::PushID(identity); }
  ScopedId(const ScopedId&) = delete;
  ScopedId& operator=(const ScopedId&) = delete;
  ~ScopedId() { ImGui::PopID(); }
};

// An invisible control.
Touch touch(std::string_view name, Rect area);

enum class Look : std::uint8_t { plain, quiet, selected, primary, disabled };

float button_width(std::string_view label);
bool button(Rect area, std::string_view label, Look look = Look::plain);
// As wide as its label, cut off one end of a row with a gap.
bool button_at_left(Rect& row, std::string_view label, Look look = Look::plain);
bool button_at_right(Rect& row, std::string_view label, Look look = Look::plain);
// One of several, cut off the left of a row. Returns the index of a newly chosen one.
std::optional<std::size_t> segmented(Rect& row, std::span<const std::string_view> labels, std::size_t chosen);
bool toggle(Rect area, std::string_view name, bool on);
// A large button, with a title and a line under it.
bool numbered_card(Rect area, int number, std::string_view title, std::string_view text,
                   ImU32 colour = palette().gpu);

// A button that opens a list below itself. While it returns true, add menu items and end with
// ImGui::EndPopup().
bool begin_dropdown(Rect area, const char* name, std::string_view shown);
// For the project's own words only: the label goes to ImGui.
bool menu_item(const std::string& label, const char* shortcut = nullptr, bool selected = false,
               bool enabled = true);

// Returns true on Enter.
bool text_field(Rect area, const char* name, std::string& text, bool take_focus = false);

// Shown while the pointer rests in the area.
void tooltip(Rect area, std::string_view text);

// An ImGui child window, with no padding, that scrolls when its content is taller than the area.
class ScrollArea {
 public:
  ScrollArea(const char* name, Rect area, ImVec2 content_size);
  ScrollArea(const ScrollArea&) = delete;
  ScrollArea& operator=(const ScrollArea&) = delete;
  ~ScrollArea() { ImGui::EndChild(); }

  // Whether to set the scroll position now: at first, and whenever `layout` has changed. Once a frame.
  [[nodiscard]] static bool needs_placing(ImVec2 layout);
  // Brings a row into view when it or the room has changed, and otherwise leaves the wheel alone.
  void follow(Rect row) const;

  Rect content;
};

// A centred modal window. While it returns an area, draw into that and end with ImGui::EndPopup().
std::optional<Rect> begin_dialog(const char* title, ImVec2 size);

}  // namespace warpglass::gui
