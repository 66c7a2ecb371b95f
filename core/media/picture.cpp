#include "core/media/picture.hpp"

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/media/load.hpp"
#include "core/media/resample.hpp"
#include "core/media/sample_scene.hpp"

namespace warpglass {
namespace {

// An animated picture keeps the first frame that its own decoder gave.
void take_clip(Picture& picture, Clip clip) {
  const auto source = clip.open();
  picture.time = source->seek(0);
  if (!picture.original) {
    picture.original = source->picture(clip.size);
    picture.colours = clip.colours;
  }
  picture.clip = std::make_shared<const Clip>(std::move(clip));
}

}  // namespace

std::string Picture::name() const {
  if (!title.empty()) return printable(title);
  if (clip && clip->camera) return fmt::format("Camera {}", *clip->camera);
  if (is_sample() && pattern == Pattern::moving) return "Built-in moving scene";
  return is_sample() ? std::string("Built-in ") + pattern_name(pattern) : display_name(path);
}

Size Picture::natural_size() const {
  if (is_sample()) return default_sample_size;
  return clip ? clip->size : original.size();
}

std::string Picture::colour_warning() const {
  if (colours.brightest == 0 || choice.stretch) return colours.problem;
  return fmt::format("{} looks black, because it has 16 bits and its brightest value is only {} of 65,535.",
                     name(), grouped(colours.brightest));
}

Picture open_picture(const std::string& path, std::optional<Size> size, const Progress& progress,
                     ColourChoice choice) {
  if (size) check_picture_size(size->width, size->height);
  Picture picture{.path = path, .choice = choice};
  if (picture.is_sample()) return resized(picture, size.value_or(picture.natural_size()), progress);
  const formats::Decoding decoding{.progress = progress, .colours = choice};
  const bool is_video = looks_like_video(path);
  if (!is_video) picture.original = load_image(path, decoding);
  picture.colours = decoding.facts->colours;
  if (is_video || decoding.facts->animated) {
    const auto failure = attempt([&] {
      take_clip(picture, decoding.facts->format == "WebP" ? open_animated_webp(path, choice)
                                                          : open_video(path, choice));
    });
    if (failure && is_video)
      fail(failure->cause(), "Cannot open \"{}\": {}", printable(path), failure->message());
    if (failure) picture.colours.problem = "Only its first frame can be shown: " + failure->message();
  }
  return resized(picture, size.value_or(picture.natural_size()), progress);
}

Picture camera_picture(int number, std::optional<Size> size) {
  Picture picture;
  if (const auto failure = attempt([&] { take_clip(picture, open_camera(number)); }))
    fail(failure->cause(), "Cannot open camera {}: {}", number, failure->message());
  return resized(picture, size.value_or(picture.natural_size()));
}

Picture open_picture(Pattern pattern, std::optional<Size> size, const Progress& progress) {
  return resized({.pattern = pattern}, size.value_or(default_sample_size), progress);
}

Picture resized(Picture picture, Size size, const Progress& progress) {
  if (picture.is_sample() && picture.pattern == Pattern::moving) {
    picture.clip = std::make_shared<const Clip>(moving_scene(size, progress));
    picture.original = {};
  }
  if (picture.clip && !picture.is_camera() && (!picture.original || picture.time.start > 0)) {
    const auto source = picture.clip->open();
    picture.time = source->seek(picture.time.start, progress.stop);
    picture.image = source->picture(size);
  } else {
    picture.image = picture.is_sample() ? render_pattern(picture.pattern, size, progress)
                                        : resample(picture.original, size, progress);
  }
  return picture;
}

}  // namespace warpglass
