#include "core/media/save.hpp"

#include <array>

#include "core/base/text.hpp"
#include "core/media/formats/encoders.hpp"

namespace warpglass {
namespace {

using Encoder = void (*)(const Image&, OutputFile&, const Progress&);

Encoder encoder_for(const std::string& path) {
  constexpr std::array<std::pair<const char*, Encoder>, 5> encoders{{{".png", formats::encode_png},
                                                                     {".jpg", formats::encode_jpeg},
                                                                     {".jpeg", formats::encode_jpeg},
                                                                     {".bmp", formats::encode_bmp},
                                                                     {".ppm", formats::encode_ppm}}};
  for (const auto& [extension, encoder] : encoders) {
    if (lower_case(path).ends_with(extension)) return encoder;
  }
  fail(Cause::bad_request, "Cannot save \"{}\": end the name in .png, .jpg, .bmp or .ppm.", printable(path));
}

}  // namespace

void check_save_name(const std::string& path) { encoder_for(path); }

void save_image(const Image& image, const std::string& path, const Progress& progress) {
  const Encoder encode = encoder_for(path);
  write_file(path, [&](OutputFile& file) { encode(image, file, progress); });
}

}  // namespace warpglass
