#pragma once

#include <span>
#include <string>

#include "app/gui/kit/rect.hpp"
#include "core/base/syntax.hpp"

namespace warpglass::gui {

ImU32 colour_of(TokenKind kind);

struct CodeLook {
  // Lines light up if `other` lacks them, or if they hold one of `marks`.
  std::string_view other{};
  std::span<const std::string> marks{};
  bool large = false;  // for a lesson: as large as fits, and without line numbers
};

// Highlighted source with line numbers, wrapped if need be, and opened at what lights up or else its first
// function.
void code_view(Rect area, const char* name, std::string_view source, const CodeLook& look = {});

}  // namespace warpglass::gui
