#pragma once

#include <imgui.h>

#include <cstdint>
#include <string_view>

namespace warpglass::gui {

enum class Font : std::uint8_t {
  body,
  strong,
  small,
  heading,
  large,
  code,
  small_code,
  middle,
  middle_strong,
  lesson,
  lesson_strong,
  lesson_code,
  hall,
  hall_code,
  title
};

ImFont* font(Font which);
float font_size(Font which);

// Notes any characters that the atlas lacks; they are there from the next frame on.
void request_glyphs(std::string_view text);
bool glyphs_pending();

// Call outside a frame, after apply_theme(). Rebuilds the atlas if the scale or the characters changed.
void refresh_fonts();

}  // namespace warpglass::gui
