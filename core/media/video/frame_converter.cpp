#include "core/media/video/frame_converter.hpp"

#include <cstring>

#include "core/base/failure.hpp"

namespace warpglass::video {

void FrameConverter::scale(const AVFrame& frame, Size size, AVPixelFormat format, std::size_t pixel_bytes,
                           void* to) {
  const Ffmpeg& av = ffmpeg();
  const std::array<int, 8> wanted{frame.width, frame.height, frame.format,     size.width,
                                  size.height, format,       frame.colorspace, frame.color_range};
  if (!scaler_ || scaler_is_for_ != wanted) {
    scaler_.reset(av.sws_getContext(frame.width, frame.height, static_cast<AVPixelFormat>(frame.format),
                                    size.width, size.height, format, SWS_BICUBIC, nullptr, nullptr, nullptr));
    if (!scaler_) fail(Cause::bad_file, "its pixels cannot be converted to RGB at this size.");
    // Players take an untagged video for BT.709 if it is HD, and for BT.601 if not.
    const bool from_jpeg =
        std::string_view(av.av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format))->name)
            .starts_with("yuvj");
    const int untagged = frame.height > 576 || frame.width >= 1280 ? SWS_CS_ITU709 : SWS_CS_ITU601;
    const int* matrix =
        av.sws_getCoefficients(frame.colorspace == AVCOL_SPC_UNSPECIFIED ? untagged : frame.colorspace);
    av.sws_setColorspaceDetails(scaler_.get(), matrix,
                                from_jpeg || frame.color_range == AVCOL_RANGE_JPEG ? 1 : 0, matrix, 1, 0,
                                1 << 16, 1 << 16);
    scaler_is_for_ = wanted;
  }
  // swscale's vector code writes whole groups of pixels, so it needs rows that end on one.
  const std::size_t row = static_cast<std::size_t>(size.width) * pixel_bytes;
  const std::size_t padded_row = (static_cast<std::size_t>(size.width) + 15) / 16 * 16 * pixel_bytes;
  const auto rows = static_cast<std::size_t>(size.height);
  if (padded_row != row) padded_.resize(padded_row * rows);
  const std::array<std::uint8_t*, 4> planes{padded_row != row ? padded_.data()
                                                              : static_cast<std::uint8_t*>(to)};
  const std::array<int, 4> strides{static_cast<int>(padded_row)};
  av.sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, planes.data(), strides.data());
  for (std::size_t y = 0; padded_row != row && y < rows; ++y)
    std::memcpy(static_cast<std::uint8_t*>(to) + y * row, &padded_[y * padded_row], row);
}

Canvas FrameConverter::convert(const AVFrame& frame, Size size, ColourChoice choice, bool is_still) {
  const ColourSpace space = space_of(frame);
  Canvas canvas = Canvas::to_overwrite(size);
  if (choice.raw || space.name().empty()) {
    scale(frame, size, AV_PIX_FMT_RGBA, sizeof(Pixel), canvas.data());
    return canvas;
  }
  wide_.resize(4 * size.pixels());
  scale(frame, size, AV_PIX_FMT_RGBA64LE, 2 * sizeof(Pixel), wide_.data());
  if (is_still) return convert_to_srgb(wide_, size, space);
  if (!colours_ || colours_are_for_ != space) colours_.emplace(colours_are_for_ = space);
  colours_->convert(wide_, canvas.data());
  return canvas;
}

}  // namespace warpglass::video
