#pragma once

#include <string_view>

#include "app/gui/kit/rect.hpp"

namespace warpglass::gui {

// Highlighted source with line numbers, opened at its first function. `source` must outlive the program's
// window, as embedded files do. Lines that `other` lacks are marked.
void code_view(Rect area, const char* name, std::string_view source, std::string_view other = {});

}  // namespace warpglass::gui
