#include "core/analysis/replay/lettering.hpp"

#include <cmath>

#include <stb_truetype.h>

#include "core/analysis/replay/replay.hpp"
#include "core/base/embedded.hpp"
#include "core/base/text.hpp"

namespace warpglass {

void letter(const Canvas& canvas, PixelAt at, std::string_view text, float height, Pixel colour,
            float before) {
  stbtt_fontinfo font{};
  if (stbtt_InitFont(&font, reinterpret_cast<const unsigned char*>(embedded_file("fonts/text").data()), 0) ==
      0)
    fail(Cause::failed, "The built-in font cannot be read.");
  const float scale = stbtt_ScaleForMappingEmToPixels(&font, height);
  std::vector<std::pair<int, float>> glyphs;  // and where each starts
  float width = 0;
  while (!text.empty()) {
    const int glyph = stbtt_FindGlyphIndex(&font, static_cast<int>(take_code_point(text)));
    int advance = 0;
    stbtt_GetGlyphHMetrics(&font, glyph, &advance, nullptr);
    glyphs.emplace_back(glyph, width);
    width += static_cast<float>(advance) * scale;
  }
  for (const auto& [glyph, offset] : glyphs) {
    const float x = static_cast<float>(at.x) - width * before + offset;
    Size size;
    PixelAt corner;
    const std::unique_ptr<unsigned char, void (*)(unsigned char*)> cover(
        stbtt_GetGlyphBitmapSubpixel(&font, scale, scale, x - std::floor(x), 0, glyph, &size.width,
                                     &size.height, &corner.x, &corner.y),
        [](unsigned char* bitmap) { stbtt_FreeBitmap(bitmap, nullptr); });
    for (int i = 0; cover && i < size.width * size.height; ++i) {
      const PixelAt to{static_cast<int>(std::floor(x)) + corner.x + i % size.width,
                       at.y + corner.y + i / size.width};
      if (to.x >= 0 && to.y >= 0 && to.x < canvas.size().width && to.y < canvas.size().height)
        canvas.row(to.y)[to.x] = mixed(canvas.row(to.y)[to.x], colour, cover.get()[i]);
    }
  }
}

}  // namespace warpglass
