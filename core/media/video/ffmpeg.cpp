#include "core/media/video/ffmpeg.hpp"

extern "C" {
#include <libavdevice/version.h>
}

#include <array>
#include <cstring>

#include "core/base/dynamic_library.hpp"
#include "core/base/text.hpp"

namespace warpglass::video {
namespace {

void* open_part(std::string_view name, int version) {
  void* library = open_library(fmt::format("lib{}.so.{}", name, version));
  if (library == nullptr)
    fail(Cause::unavailable, "it needs FFmpeg's libraries. Install the package lib{}{}. ({})", name, version,
         printable(library_error()));
  return library;
}

Ffmpeg load_ffmpeg() {
  // A library's handle also finds the functions of those that it depends on.
  const std::array libraries{open_part("avformat", LIBAVFORMAT_VERSION_MAJOR),
                             open_part("swscale", LIBSWSCALE_VERSION_MAJOR)};
  const auto find = [&](const char* name) {
    for (void* library : libraries) {
      if (void* function = find_function(library, name)) return function;
    }
    fail(Cause::unavailable, "this computer's FFmpeg lacks {}.", name);
  };
  Ffmpeg loaded{};
#define WARPGLASS_FIND(name) loaded.name = reinterpret_cast<decltype(loaded.name)>(find(#name));
  WARPGLASS_FFMPEG_FUNCTIONS(WARPGLASS_FIND)
#undef WARPGLASS_FIND
  loaded.av_log_set_level(AV_LOG_QUIET);
  return loaded;
}

const std::uint8_t* display_matrix(const AVStream& stream) {
#if LIBAVFORMAT_VERSION_MAJOR < 60 || (LIBAVFORMAT_VERSION_MAJOR == 60 && LIBAVFORMAT_VERSION_MINOR < 15)
  const std::span all(stream.side_data, static_cast<std::size_t>(stream.nb_side_data));
#else
  const std::span all(stream.codecpar->coded_side_data,
                      static_cast<std::size_t>(stream.codecpar->nb_coded_side_data));
#endif
  const auto found = std::ranges::find(all, AV_PKT_DATA_DISPLAYMATRIX, &AVPacketSideData::type);
  return found != all.end() && found->size >= 9 * sizeof(std::int32_t) ? found->data : nullptr;
}

}  // namespace

const Ffmpeg& ffmpeg() {
  static const Ffmpeg loaded = load_ffmpeg();
  return loaded;
}

void load_devices() {
  reinterpret_cast<void (*)()>(
      find_function(open_part("avdevice", LIBAVDEVICE_VERSION_MAJOR), "avdevice_register_all"))();
}

void Release::operator()(AVFormatContext* file) const {
  if (file->iformat != nullptr) {
    ffmpeg().avformat_close_input(&file);
    return;
  }
  ffmpeg().avio_closep(&file->pb);
  ffmpeg().avformat_free_context(file);
}

std::string error_text(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  ffmpeg().av_strerror(code, text.data(), text.size());
  return text.data();
}

int orientation_of(const AVStream& stream) {
  const std::uint8_t* stored = display_matrix(stream);
  if (stored == nullptr) return 1;
  // A stored point (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y).
  std::array<std::int32_t, 9> m{};
  std::memcpy(m.data(), stored, sizeof m);
  if (std::llabs(m[0]) >= std::llabs(m[1]))
    return std::array{1, 2, 4, 3}[(m[0] < 0 ? 1U : 0) + (m[4] < 0 ? 2U : 0)];
  return std::array{5, 6, 8, 7}[(m[3] < 0 ? 1U : 0) + (m[1] < 0 ? 2U : 0)];
}

}  // namespace warpglass::video
