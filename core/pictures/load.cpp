#include "core/pictures/load.hpp"

#include <stb_image.h>

#include <cstring>

#include "core/files.hpp"
#include "core/text.hpp"

namespace warpglass {
namespace {

Image decode(const InputFile& file) {
  Size size;
  if (stbi_info_from_file(file.stream(), &size.width, &size.height, nullptr) == 0) {
    fail(Cause::bad_file, "it is not a picture in a known format.");
  }
  check_picture_size(size.width, size.height);
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_file(file.stream(), &size.width, &size.height, nullptr, 4), stbi_image_free);
  if (!pixels) fail(Cause::bad_file, "the file is damaged ({}).", stbi_failure_reason());
  Canvas canvas(size);
  std::memcpy(canvas.data(), pixels.get(), size.bytes());
  return Image(std::move(canvas));
}

}  // namespace

bool looks_like_picture(const std::string& path) {
  bool known = false;
  attempt([&] { known = stbi_info_from_file(InputFile(path).stream(), nullptr, nullptr, nullptr) != 0; });
  return known;
}

Image load_image(const std::string& path, const Progress& progress) {
  progress.report(0, 1);
  try {
    return decode(InputFile(path));
  } catch (const Failure& failure) {
    fail(failure.cause(), "Cannot open \"{}\": {}", printable(path), failure.message());
  }
}

}  // namespace warpglass
