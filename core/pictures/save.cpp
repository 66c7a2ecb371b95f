#include "core/pictures/save.hpp"

#include <stb_image_write.h>

#include "core/files.hpp"
#include "core/text.hpp"

namespace warpglass {

void check_save_name(const std::string& path) {
  if (!path.ends_with(".png"))
    fail(Cause::bad_request, "Cannot save \"{}\": end the name in .png.", printable(path));
}

void save_image(const Image& image, const std::string& path, const Progress& progress) {
  check_save_name(path);
  progress.report(0, 1);
  try {
    OutputFile file(path);
    std::string png;
    const auto append = [](void* to, void* data, int bytes) {
      static_cast<std::string*>(to)->append(static_cast<char*>(data), static_cast<std::size_t>(bytes));
    };
    if (stbi_write_png_to_func(append, &png, image.size().width, image.size().height, 4, image.data(), 0) ==
        0) {
      throw std::bad_alloc();
    }
    file.write(png);
    file.commit();
  } catch (const Failure& failure) {
    fail(failure.cause(), "Cannot save \"{}\": {}", printable(path), failure.message());
  }
}

}  // namespace warpglass
