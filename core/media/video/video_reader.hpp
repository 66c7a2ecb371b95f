#pragma once

#include "core/media/video/clip.hpp"
#include "core/media/video/frame_converter.hpp"

namespace warpglass::video {

// Reads a file or a camera through FFmpeg.
class VideoReader final : public FrameSource {
 public:
  // Opens the file or the device. It is called again to go back to the start.
  using Opener = std::function<Owned<AVFormatContext>()>;

  enum class Use : std::uint8_t { file, file_with_sound, camera };

  // Decodes the first frame, so that one with none fails here.
  VideoReader(Opener opener, ColourChoice choice, Use use);

  std::optional<FrameTime> advance() override;
  Image picture(Size size) override;
  [[nodiscard]] std::string damage() const override;

  // Its `open` is left to the caller.
  [[nodiscard]] Clip describe() const;
  [[nodiscard]] const AVFormatContext& file() const { return *file_; }
  [[nodiscard]] const AVStream& stream() const { return *stream_; }
  // From the start of the file, where its sound may begin, to the first frame.
  [[nodiscard]] double lead_seconds() const;
  // The packets that were read since the last call.
  std::vector<Owned<AVPacket>> take_sound() { return std::exchange(sound_, {}); }

 private:
  void rewind_to(double seconds) override;
  void open();
  void decode_next();
  void send_packet();
  void note_damage();
  [[nodiscard]] double seconds_of(const AVFrame& frame, double otherwise) const;
  [[nodiscard]] double stated_seconds() const;

  Opener opener_;
  ColourChoice choice_;
  Use use_;
  Owned<AVFormatContext> file_;
  AVStream* stream_ = nullptr;
  Owned<AVCodecContext> decoder_;
  FrameConverter converter_;
  // A file is decoded one frame ahead, since only the next frame tells how long this one lasts.
  Owned<AVFrame> current_;
  Owned<AVFrame> next_;
  bool has_next_ = false;
  FrameTime time_;
  std::optional<double> first_seconds_;
  double rate_ = 0;
  double last_packet_seconds_ = 0;  // how long it lasts
  double latest_packet_end_ = 0;    // of any stream
  int read_error_ = 0;
  bool ended_ = false;
  std::optional<double> first_damage_;
  std::vector<Owned<AVPacket>> sound_;
};

// It follows no link, and opens no address.
Owned<AVFormatContext> open_local_file(const std::string& path);

}  // namespace warpglass::video
