#include "core/media/picture.hpp"

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/media/load.hpp"
#include "core/media/resample.hpp"
#include "core/media/sample_scene.hpp"

namespace warpglass {

std::string Picture::name() const {
  if (!title.empty()) return printable(title);
  return is_sample() ? std::string("Built-in ") + pattern_name(pattern) : display_name(path);
}

Size Picture::natural_size() const { return is_sample() ? default_sample_size : original.size(); }

Picture open_picture(const std::string& path, std::optional<Size> size, const Progress& progress) {
  if (size) check_picture_size(size->width, size->height);
  Picture picture{.path = path};
  if (!picture.is_sample()) picture.original = load_image(path, progress);
  return resized(picture, size.value_or(picture.natural_size()), progress);
}

Picture open_picture(Pattern pattern, std::optional<Size> size, const Progress& progress) {
  return resized({.pattern = pattern}, size.value_or(default_sample_size), progress);
}

Picture resized(Picture picture, Size size, const Progress& progress) {
  picture.image = picture.is_sample() ? render_pattern(picture.pattern, size, progress)
                                      : resample(picture.original, size, progress);
  return picture;
}

}  // namespace warpglass
