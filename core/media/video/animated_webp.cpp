// FFmpeg reads only still WebP files.
#include <webp/demux.h>

#include <cmath>
#include <cstring>

#include "core/base/files.hpp"
#include "core/media/resample.hpp"
#include "core/media/video/clip.hpp"

namespace warpglass {
namespace {

class WebpSource final : public FrameSource {
 public:
  WebpSource(std::shared_ptr<const std::string> bytes, ColourChoice choice)
      : bytes_(std::move(bytes)), choice_(choice) {
    const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes_->data()), bytes_->size()};
    decoder_.reset(WebPAnimDecoderNew(&data, nullptr));
    if (!decoder_) fail(Cause::bad_file, "the animation is damaged.");
    WebPAnimDecoderGetInfo(decoder_.get(), &info_);
  }

  [[nodiscard]] Size size() const {
    return {static_cast<int>(info_.canvas_width), static_cast<int>(info_.canvas_height)};
  }
  [[nodiscard]] double frames() const { return info_.frame_count; }

  // As in a browser, a frame with next to no length lasts a tenth of a second.
  [[nodiscard]] double length_of(int number) const {
    WebPIterator frame{};
    WebPDemuxGetFrame(WebPAnimDecoderGetDemuxer(decoder_.get()), number, &frame);
    return frame.duration > 10 ? frame.duration / 1e3 : 0.1;
  }

  std::optional<FrameTime> advance() override {
    int milliseconds = 0;
    if (WebPAnimDecoderHasMoreFrames(decoder_.get()) == 0) return std::nullopt;
    damaged_ = WebPAnimDecoderGetNext(decoder_.get(), &pixels_, &milliseconds) == 0;
    if (damaged_) return std::nullopt;
    return time_ = {time_.end(), length_of(++number_)};
  }

  Image picture(Size wanted) override {
    Canvas canvas = Canvas::to_overwrite(size());
    std::memcpy(canvas.data(), pixels_, size().bytes());
    WebPChunkIterator profile{};
    WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(decoder_.get()), "ICCP", 1, &profile);
    ColourFacts known_already;
    apply_profile(canvas, {profile.chunk.bytes, profile.chunk.size}, choice_, known_already);
    return resample(Image(std::move(canvas)), wanted);
  }

  [[nodiscard]] std::string damage() const override {
    return damaged_ ? fmt::format("The animation is damaged: it ends at {}.", clock_text(time_.end())) : "";
  }

 private:
  void rewind_to(double seconds) override {
    if (seconds >= time_.end() && WebPAnimDecoderHasMoreFrames(decoder_.get()) != 0) return;
    WebPAnimDecoderReset(decoder_.get());
    time_ = {};
    number_ = 0;
  }

  std::shared_ptr<const std::string> bytes_;
  ColourChoice choice_;
  std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder_{nullptr, WebPAnimDecoderDelete};
  WebPAnimInfo info_{};
  std::uint8_t* pixels_ = nullptr;
  FrameTime time_;
  int number_ = 0;
  bool damaged_ = false;
};

}  // namespace

Clip open_animated_webp(const std::string& path, ColourChoice choice) {
  const auto bytes = std::make_shared<const std::string>(InputFile(path).read_all());
  const WebpSource source(bytes, choice);
  double seconds = 0;
  for (int number = 1; number <= source.frames(); ++number) seconds += source.length_of(number);
  return {.open = [bytes, choice] { return std::make_unique<WebpSource>(bytes, choice); },
          .size = source.size(),
          .seconds = seconds,
          .rate = source.frames() / seconds,
          .choice = choice};
}

}  // namespace warpglass
