#pragma once

#include <string>
#include <string_view>

namespace warpglass::gui {

struct SystemFont {
  std::string data;
  int index = 0;  // within a collection
};

// An installed font that has the character, for scripts that the embedded fonts lack. Null if none has.
const SystemFont* system_font_for(char32_t character);

// ImGui draws characters left to right, one by one. This reorders right-to-left scripts, and joins Arabic.
bool needs_reordering(std::string_view text);
std::string in_visual_order(std::string_view text);

}  // namespace warpglass::gui
