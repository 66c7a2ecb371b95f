#include <webp/decode.h>
#include <webp/demux.h>

#include <cstring>

#include "core/media/formats/decoders.hpp"
#include "core/media/formats/orientation.hpp"

namespace warpglass::formats {
namespace {

using Demuxer = std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)>;

// Empty if there is none.
Bytes find_chunk(const Demuxer& file, const char* name) {
  WebPChunkIterator chunk{};
  if (WebPDemuxGetChunk(file.get(), name, 1, &chunk) == 0) return {};
  const Bytes found{chunk.chunk.bytes, chunk.chunk.size};
  WebPDemuxReleaseChunkIterator(&chunk);
  return found;
}

}  // namespace

Canvas decode_webp(Bytes bytes, const Decoding& decoding) {
  WebPBitstreamFeatures features{};
  const VP8StatusCode status = WebPGetFeatures(bytes.data(), bytes.size(), &features);
  if (status == VP8_STATUS_NOT_ENOUGH_DATA) decoding.truncated();
  if (status != VP8_STATUS_OK) decoding.damaged("its header makes no sense");
  Canvas canvas(decoding.accept(features.width, features.height));

  Reader riff(bytes, decoding);
  riff.take(4);
  riff.require(riff.little(4));
  const WebPData data{bytes.data(), bytes.size()};
  const Demuxer file(WebPDemux(&data), WebPDemuxDelete);
  WebPIterator frame{};
  if (!file || WebPDemuxGetFrame(file.get(), 1, &frame) == 0) decoding.damaged("it has no frame");
  WebPDemuxReleaseIterator(&frame);

  // Zeros decode as a picture. An unfinished download has far more of them than a flat area can produce.
  const std::size_t trailing_zeros = bytes.size() - 1 - as_text(bytes).find_last_not_of('\0');
  if (trailing_zeros > 256 + canvas.size().pixels() / 1000) decoding.truncated();

  // A first frame may be smaller than its canvas, which stays transparent around it.
  Pixel* corner = canvas.row(frame.y_offset) + frame.x_offset;
  const std::size_t room =
      canvas.size().bytes() - sizeof(Pixel) * static_cast<std::size_t>(corner - canvas.data());
  if (WebPDecodeRGBAInto(frame.fragment.bytes, frame.fragment.size, reinterpret_cast<std::uint8_t*>(corner),
                         room, canvas.size().width * 4) == nullptr) {
    decoding.damaged("its pixels do not decode");
  }
  decoding.facts->animated = frame.num_frames > 1;
  decoding.apply_profile(canvas, find_chunk(file, "ICCP"));
  const Bytes exif = find_chunk(file, "EXIF");
  return made_upright(std::move(canvas), exif.empty() ? 1 : exif_orientation(exif));
}

}  // namespace warpglass::formats
