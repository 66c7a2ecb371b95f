#include "app/gui/kit/fonts.hpp"

#include <array>
#include <map>
#include <set>
#include <vector>

#include "app/gui/kit/imgui_compat.hpp"
#include "app/gui/kit/system_fonts.hpp"
#include "app/gui/kit/theme.hpp"
#include "core/base/embedded.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

struct Face {
  const char* file;
  float size;
};

// In the order of Font.
constexpr std::array faces{Face{"fonts/text", 19},   Face{"fonts/strong", 19}, Face{"fonts/text", 17},
                           Face{"fonts/strong", 15}, Face{"fonts/strong", 30}, Face{"fonts/code", 20},
                           Face{"fonts/code", 17},   Face{"fonts/text", 22},   Face{"fonts/strong", 22},
                           Face{"fonts/text", 25},   Face{"fonts/strong", 25}, Face{"fonts/code", 24},
                           Face{"fonts/text", 30},   Face{"fonts/code", 29},   Face{"fonts/strong", 35}};

struct Atlas {
  std::array<ImFont*, faces.size()> fonts{};
  // Beyond ASCII. ImGui's characters have 16 bits.
  std::set<ImWchar> characters{0xB1, 0xB5, 0xB7, 0xD7, 0x2013, 0x2026, 0x2192, 0x2248, 0xFFFD};
  std::vector<ImWchar> ranges;
  // For characters that the embedded fonts may lack, in ImGui's form: first, last, ..., zero.
  std::map<const SystemFont*, std::vector<ImWchar>> fallbacks;
  float built_for = 0;
  bool pending = false;
};

Atlas& atlas() {
  static Atlas state;
  return state;
}

}  // namespace

ImFont* font(Font which) { return atlas().fonts[static_cast<std::size_t>(which)]; }

float font_size(Font which) { return px(faces[static_cast<std::size_t>(which)].size); }

void request_glyphs(std::string_view text) {
  while (!text.empty()) {
    const char32_t code = take_code_point(text);
    const auto character = static_cast<ImWchar>(code);
    if (code <= 0x7F || code > 0xFFFF || !atlas().characters.insert(character).second) continue;
    atlas().pending = true;
    // Latin is always there, which spares most users fontconfig's start-up.
    if (const SystemFont* fallback = code >= 0x250 ? system_font_for(code) : nullptr) {
      std::vector<ImWchar>& ranges = atlas().fallbacks.try_emplace(fallback, 1, 0).first->second;
      ranges.insert(ranges.begin(), 2, character);
    }
  }
}

bool glyphs_pending() { return atlas().pending; }

void refresh_fonts() {
  Atlas& state = atlas();
  if (!state.pending && state.built_for == px(100)) return;
  state.pending = false;
  state.built_for = px(100);

  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  fonts.Clear();
  state.ranges = {0x20, 0x7E};
  for (const ImWchar character : state.characters) state.ranges.insert(state.ranges.end(), 2, character);
  state.ranges.push_back(0);
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const auto add = [&](std::string_view data, int index, bool merge, const std::vector<ImWchar>& ranges) {
      ImFontConfig config;
      config.FontDataOwnedByAtlas = false;
      config.FontNo = index;
      config.MergeMode = merge;
      void* bytes = const_cast<char*>(data.begin());
      return fonts.AddFontFromMemoryTTF(bytes, static_cast<int>(data.size()), px(faces[i].size), &config,
                                        ranges.data());
    };
    state.fonts[i] = add(embedded_file(faces[i].file), 0, false, state.ranges);
    for (const auto& [fallback, ranges] : state.fallbacks) add(fallback->data, fallback->index, true, ranges);
  }
  compat::upload_fonts();
}

}  // namespace warpglass::gui
