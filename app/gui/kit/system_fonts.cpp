#include "app/gui/kit/system_fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <fribidi.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <vector>

#include "core/base/file_system.hpp"
#include "core/base/text.hpp"

namespace warpglass::gui {
namespace {

// Every scalable, single-colour font, the best sans-serif first.
const FcFontSet* installed_fonts() {
  static const FcFontSet* const fonts = [] {
    const std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)> wanted(
        FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif:outline=true:color=false")),
        FcPatternDestroy);
    FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
    FcDefaultSubstitute(wanted.get());
    FcResult result{};
    return FcFontSort(nullptr, wanted.get(), FcTrue, nullptr, &result);
  }();
  return fonts;
}

}  // namespace

const SystemFont* system_font_for(char32_t character) {
  static std::map<const FcPattern*, SystemFont> loaded;
  const FcFontSet* fonts = installed_fonts();
  for (int i = 0; fonts != nullptr && i < fonts->nfont; ++i) {
    const FcPattern* candidate = fonts->fonts[i];
    FcCharSet* characters = nullptr;
    FcChar8* file = nullptr;
    FcBool colour = FcFalse;
    FcBool outline = FcFalse;
    FcPatternGetBool(candidate, FC_COLOR, 0, &colour);
    FcPatternGetBool(candidate, FC_OUTLINE, 0, &outline);
    if (colour || !outline || FcPatternGetCharSet(candidate, FC_CHARSET, 0, &characters) != FcResultMatch ||
        !FcCharSetHasChar(characters, character) ||
        FcPatternGetString(candidate, FC_FILE, 0, &file) != FcResultMatch) {
      continue;
    }
    const auto [entry, is_new] = loaded.try_emplace(candidate);
    SystemFont& font = entry->second;
    if (is_new) {
      const std::string bytes = file_contents(reinterpret_cast<const char*>(file));
      font.data.assign(bytes.begin(), bytes.end());
      FcPatternGetInteger(candidate, FC_INDEX, 0, &font.index);
    }
    if (!font.data.empty()) return &font;
  }
  return nullptr;
}

bool needs_reordering(std::string_view text) {
  // The first bytes, in UTF-8, of Hebrew, Arabic, Syriac and Thaana.
  return std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0xD6 && byte <= 0xDE; });
}

std::string in_visual_order(std::string_view text) {
  std::vector<FriBidiChar> logical;
  while (!text.empty()) logical.push_back(take_code_point(text));
  std::vector<FriBidiChar> visual(logical.size());
  FriBidiParType direction = FRIBIDI_PAR_LTR;
  auto count = static_cast<FriBidiStrIndex>(logical.size());
  if (fribidi_log2vis(logical.data(), count, &direction, visual.data(), nullptr, nullptr, nullptr) == 0)
    visual = logical;
  count = fribidi_remove_bidi_marks(visual.data(), count, nullptr, nullptr, nullptr);

  std::string utf8(4 * visual.size() + 1, '\0');
  utf8.resize(static_cast<std::size_t>(
      fribidi_unicode_to_charset(FRIBIDI_CHAR_SET_UTF8, visual.data(), count, utf8.data())));
  return utf8;
}

}  // namespace warpglass::gui
