// JPEG XL and OpenEXR. FFmpeg decodes both, and is loaded only when it is needed.
#include <bit>
#include <cmath>
#include <cstring>

#include "core/base/half.hpp"
#include "core/media/formats/decoders.hpp"
#include "core/media/video/frame_converter.hpp"

namespace warpglass::formats {
namespace {

video::Owned<AVFrame> decode_frame(Bytes bytes, AVCodecID id, const Decoding& decoding) {
  // FFmpeg tells the size only with the pixels, and holds them to the limit itself.
  static_cast<void>(decoding.accept(1, 1));
  const video::Ffmpeg& av = video::ffmpeg();
  const AVCodec* codec = av.avcodec_find_decoder(id);
  if (codec == nullptr) decoding.unsupported("this computer's FFmpeg cannot decode it");
  const auto decoder = video::own(av.avcodec_alloc_context3(codec));
  decoder->max_pixels = max_picture_pixels;
  decoder->err_recognition = AV_EF_EXPLODE;
  const auto packet = video::own(av.av_packet_alloc());
  if (bytes.size() > INT_MAX / 2) decoding.unsupported("the file is over 1 GB");
  if (av.av_new_packet(packet.get(), static_cast<int>(bytes.size())) < 0) throw std::bad_alloc();
  std::memcpy(packet->data, bytes.data(), bytes.size());
  auto frame = video::own(av.av_frame_alloc());
  int code = av.avcodec_open2(decoder.get(), codec, nullptr);
  if (code >= 0) code = av.avcodec_send_packet(decoder.get(), packet.get());
  if (code >= 0) av.avcodec_send_packet(decoder.get(), nullptr);
  if (code >= 0) code = av.avcodec_receive_frame(decoder.get(), frame.get());
  if (code == AVERROR_PATCHWELCOME) decoding.unsupported("its compression or its channels");
  if (code < 0) decoding.damaged("its pixels do not decode, or are too many");
  return frame;
}

// FFmpeg draws the missing lines of a cut-off file black. The last block of lines or tile is the one with the
// largest offset in the table after the header.
void check_exr_ending(Bytes bytes, const Decoding& decoding) {
  Reader reader(bytes, decoding);
  reader.take(4);
  const std::uint32_t flags = reader.little(4);
  if ((flags & 0x1800U) != 0) return;  // deep, or in several parts
  while (reader.byte() != 0) {
    for (int zeros = 0; zeros < 2;) zeros += reader.byte() == 0 ? 1 : 0;  // the attribute's name and type
    reader.take(reader.little(4));
  }
  std::uint64_t first = UINT64_MAX;
  std::uint64_t last = 0;
  while (reader.position() < first) {
    const std::uint64_t low = reader.little(4);
    const std::uint64_t offset = low | std::uint64_t{reader.little(4)} << 32U;
    if (offset == 0) decoding.truncated();
    first = std::min(first, offset);
    last = std::max(last, offset);
  }
  reader.seek(last);
  reader.take((flags & 0x200U) != 0 ? 16 : 4);
  reader.require(reader.little(4));
}

}  // namespace

Canvas decode_jxl(Bytes bytes, const Decoding& decoding) {
  const auto frame = decode_frame(bytes, AV_CODEC_ID_JPEGXL, decoding);
  const AVFrameSideData* profile =
      video::ffmpeg().av_frame_get_side_data(frame.get(), AV_FRAME_DATA_ICC_PROFILE);
  const bool converts = decoding.converts_from(video::space_of(*frame));
  Canvas canvas = video::FrameConverter().convert(*frame, decoding.accept(frame->width, frame->height),
                                                  {.raw = !converts}, true);
  if (profile != nullptr && !converts) decoding.apply_profile(canvas, {profile->data, profile->size});
  return canvas;
}

Canvas decode_exr(Bytes bytes, const Decoding& decoding) {
  check_exr_ending(bytes, decoding);
  const auto frame = decode_frame(bytes, AV_CODEC_ID_EXR, decoding);
  Canvas canvas(decoding.accept(frame->width, frame->height));
  const AVPixFmtDescriptor* layout =
      video::ffmpeg().av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format));
  if ((layout->flags & AV_PIX_FMT_FLAG_FLOAT) == 0) decoding.unsupported("its samples are whole numbers");
  const auto sample = [&](int x, int y, int channel) {
    const AVComponentDescriptor& place = layout->comp[channel];
    const std::uint8_t* at = frame->data[place.plane] + std::ptrdiff_t{y} * frame->linesize[place.plane] +
                             std::ptrdiff_t{x} * place.step + place.offset;
    std::uint32_t bits = 0;
    std::memcpy(&bits, at, static_cast<std::size_t>(place.depth / 8));
    const float value =
        place.depth == 16 ? from_half(static_cast<std::uint16_t>(bits)) : std::bit_cast<float>(bits);
    return value > 0 ? std::min(value, 1e9f) : 0;
  };
  // The colours are stored times their alpha.
  const auto for_each_pixel = [&](const auto& visit) {
    const int step = layout->nb_components >= 3 ? 1 : 0;
    for (int y = 0; y < frame->height; ++y) {
      for (int x = 0; x < frame->width; ++x) {
        const float alpha =
            layout->nb_components % 2 == 0 ? std::min(sample(x, y, layout->nb_components - 1), 1.0f) : 1;
        const float by = alpha > 0 ? alpha : 1;
        visit(canvas.row(y)[x],
              std::array{sample(x, y, 0) / by, sample(x, y, step) / by, sample(x, y, 2 * step) / by},
              static_cast<std::uint8_t>(std::lround(255 * alpha)));
      }
    }
  };
  constexpr ColourSpace linear{.transfer = AVCOL_TRC_LINEAR};
  const bool converts = decoding.converts_from(linear);
  ColourConverter converter(linear);
  float peak = 0;
  for_each_pixel([&](Pixel&, std::array<float, 3> light, std::uint8_t) {
    peak = std::max(peak, std::ranges::max(light));
  });
  converter.set_peak(peak);
  for_each_pixel([&](Pixel& pixel, std::array<float, 3> light, std::uint8_t alpha) {
    const auto raw = [](float value) {
      return static_cast<std::uint8_t>(std::lround(255 * std::min(value, 1.0f)));
    };
    pixel =
        converts ? converter.encode(light, alpha) : Pixel{raw(light[0]), raw(light[1]), raw(light[2]), alpha};
  });
  return canvas;
}

}  // namespace warpglass::formats
