#include <algorithm>
#include <cerrno>

#include "core/base/environment.hpp"
#include "core/base/file_system.hpp"
#include "core/base/text.hpp"
#include "core/media/video/video_reader.hpp"

namespace warpglass {
namespace {

using video::ffmpeg;

// For computers with no camera: the seconds for which a generated camera 0 runs, or "busy".
std::string test_camera() { return environment("WARPGLASS_TEST_CAMERA"); }

int open_device(AVFormatContext*& device, int number, const char* pixel_format) {
  const std::string test = number == 0 ? test_camera() : "";
  if (test == "busy") return AVERROR(EBUSY);
  AVDictionary* options = nullptr;
  std::string name = fmt::format("/dev/video{}", number);
  if (!test.empty()) {
    name = fmt::format("testsrc2=s=640x360:r=30:d={},realtime", parse_number(test).value_or(1));
  } else if (pixel_format != nullptr) {
    ffmpeg().av_dict_set(&options, "input_format", pixel_format, 0);
    ffmpeg().av_dict_set(&options, "video_size", "1280x720", 0);
  }
  const AVInputFormat* kind = ffmpeg().av_find_input_format(test.empty() ? "video4linux2" : "lavfi");
  if (kind == nullptr) fail(Cause::unavailable, "this computer's FFmpeg was built without cameras.");
  const int code = ffmpeg().avformat_open_input(&device, name.c_str(), kind, &options);
  ffmpeg().av_dict_free(&options);
  return code;
}

video::Owned<AVFormatContext> switch_on(int number) {
  video::load_devices();
  AVFormatContext* device = nullptr;
  // Over USB, most cameras reach their full rate in HD only with JPEG.
  int code = open_device(device, number, "mjpeg");
  if (code < 0) code = open_device(device, number, nullptr);
  if (code >= 0) return video::Owned<AVFormatContext>(device);
  if (code == AVERROR(EBUSY)) fail(Cause::unavailable, "another program is using it. Close that one first.");
  if (code == AVERROR(EACCES))
    fail(Cause::unavailable, "you may not use it. Join the group \"video\", and log in again.");
  fail(Cause::unavailable, "it gives no pictures ({}).", video::error_text(code));
}

}  // namespace

std::vector<CameraName> cameras() {
  if (!test_camera().empty()) return {{0, "Generated test picture"}};
  const std::string folder = "/sys/class/video4linux";
  std::vector<CameraName> found;
  attempt([&] {
    for (const std::string& device : names_in_folder(folder)) {
      const auto number = device.starts_with("video") ? parse_number(device.substr(5)) : std::nullopt;
      // A camera's further devices give no pictures.
      if (number && file_contents(fmt::format("{}/{}/index", folder, device)).starts_with('0'))
        found.push_back({static_cast<int>(*number),
                         printable(last_line(file_contents(fmt::format("{}/{}/name", folder, device))))});
    }
  });
  std::ranges::sort(found, {}, &CameraName::number);
  return found;
}

Clip open_camera(int number) {
  const std::vector<CameraName> known = cameras();
  if (std::ranges::count(known, number, &CameraName::number) == 0 &&
      !file_status(fmt::format("/dev/video{}", number)).exists) {
    std::vector<std::string> names;
    names.reserve(known.size());
    for (const CameraName& camera : known)
      names.push_back(fmt::format("{} ({})", camera.number, camera.name));
    fail(Cause::bad_request, "there is none with that number. {}",
         known.empty() ? "No camera is plugged in." : "This computer has " + joined(names) + ".");
  }
  const auto open = [number] {
    return std::make_unique<video::VideoReader>([number] { return switch_on(number); }, ColourChoice{},
                                                video::VideoReader::Use::camera);
  };
  Clip clip = open()->describe();
  clip.open = open;
  clip.camera = number;
  return clip;
}

}  // namespace warpglass
