#pragma once

#include <string_view>

#include "app/gui/kit/rect.hpp"
#include "core/syntax.hpp"

namespace warpglass::gui {

ImU32 colour_of(TokenKind kind);

// Highlighted source with line numbers, opened at its first function. Lines that `other` lacks are marked.
void code_view(Rect area, const char* name, std::string_view source, std::string_view other = {});

}  // namespace warpglass::gui
