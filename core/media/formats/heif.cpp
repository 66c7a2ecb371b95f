// HEIC and AVIF. libheif applies the file's own rotation and mirroring, so EXIF must not be applied again.
#include <libheif/heif.h>

#include <cstring>
#include <vector>

#include "core/media/formats/decoders.hpp"

namespace warpglass::formats {
namespace {

// libheif words a cut-off file like any other fault, and an old one decodes what is left of a tile.
void check_boxes(Bytes bytes, const Decoding& decoding) {
  Reader reader(bytes, decoding);
  bool has_data = false;
  while (!has_data || reader.left() >= 8) {
    const std::size_t start = reader.position();
    std::uint64_t size = reader.big(4);
    const std::string_view type = as_text(reader.take(4));
    const bool holds_picture = type == "mdat" || type == "meta" || type == "moov";
    // Phones append data of their own, which is no box.
    if (has_data && !holds_picture && size > reader.left()) return;
    if (size == 1) size = reader.big(8);
    if (size < 8) return;  // zero means "to the end of the file"
    reader.seek(start);
    const Bytes box = reader.take(size);
    has_data =
        has_data || type == "mdat" || (type == "meta" && as_text(box).find("idat") != std::string_view::npos);
  }
}

void check(const heif_error& error, const Decoding& decoding) {
  if (error.code == heif_error_Ok) return;
  if (error.subcode == heif_suberror_End_of_data) decoding.truncated();
  if (error.subcode == heif_suberror_Security_limit_exceeded) {
    fail(Cause::bad_file, "the picture is too large for libheif ({}).", error.message);
  }
  if (error.code == heif_error_Unsupported_feature) decoding.unsupported(error.message);
  decoding.damaged(error.message);
}

ColourSpace space_of(const heif_image_handle* handle) {
  heif_color_profile_nclx* codes = nullptr;
  if (heif_image_handle_get_nclx_color_profile(handle, &codes).code != heif_error_Ok) return {};
  const ColourSpace space{codes->color_primaries, codes->transfer_characteristics};
  heif_nclx_color_profile_free(codes);
  return space;
}

// Samples of more than 8 bits are 16-bit words.
Canvas converted(const std::uint8_t* rows, int stride, Size size, int bits, ColourSpace space) {
  const std::size_t in_row = 4 * static_cast<std::size_t>(size.width);
  std::vector<std::uint16_t> samples(4 * size.pixels());
  for (std::size_t i = 0; i < samples.size(); i += in_row, rows += stride) {
    for (std::size_t x = 0; x < in_row; ++x) {
      const unsigned value = bits > 8 ? rows[2 * x] | unsigned{rows[2 * x + 1]} << 8U : rows[x];
      samples[i + x] = static_cast<std::uint16_t>(std::min(value * 0xFFFFU / ((1U << bits) - 1), 0xFFFFU));
    }
  }
  return convert_to_srgb(samples, size, space);
}

}  // namespace

Canvas decode_heif(Bytes bytes, const Decoding& decoding) {
  check_boxes(bytes, decoding);
  static const heif_error plugins_loaded = heif_init(nullptr);
  check(plugins_loaded, decoding);
  const std::unique_ptr<heif_context, decltype(&heif_context_free)> file(heif_context_alloc(),
                                                                         heif_context_free);
  check(heif_context_read_from_memory_without_copy(file.get(), bytes.data(), bytes.size(), nullptr),
        decoding);

  heif_image_handle* primary = nullptr;
  check(heif_context_get_primary_image_handle(file.get(), &primary), decoding);
  const std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> handle(
      primary, heif_image_handle_release);
  static_cast<void>(
      decoding.accept(heif_image_handle_get_width(primary), heif_image_handle_get_height(primary)));

  const std::unique_ptr<heif_decoding_options, decltype(&heif_decoding_options_free)> options(
      heif_decoding_options_alloc(), heif_decoding_options_free);
  std::vector<std::uint8_t> profile(heif_image_handle_get_raw_color_profile_size(primary));
  if (!profile.empty()) check(heif_image_handle_get_raw_color_profile(primary, profile.data()), decoding);
  const ColourSpace space = space_of(primary);
  const bool converts = profile.empty() && decoding.converts_from(space);
  const int bits = converts ? std::clamp(heif_image_handle_get_luma_bits_per_pixel(primary), 8, 16) : 8;
  options->convert_hdr_to_8bit = bits == 8 ? 1 : 0;
  heif_image* decoded = nullptr;
  check(heif_decode_image(primary, &decoded, heif_colorspace_RGB,
                          bits == 8 ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RRGGBBAA_LE,
                          options.get()),
        decoding);
  const std::unique_ptr<heif_image, decltype(&heif_image_release)> image(decoded, heif_image_release);

  int stride = 0;
  const std::uint8_t* pixels = heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
  if (pixels == nullptr) decoding.damaged("its pixels do not decode");
  Canvas canvas(decoding.accept(heif_image_get_width(decoded, heif_channel_interleaved),
                                heif_image_get_height(decoded, heif_channel_interleaved)));
  if (converts) canvas = converted(pixels, stride, canvas.size(), bits, space);
  for (int y = 0; !converts && y < canvas.size().height; ++y) {
    std::memcpy(canvas.row(y), pixels + std::ptrdiff_t{y} * stride, Size{canvas.size().width, 1}.bytes());
  }
  if (heif_image_handle_is_premultiplied_alpha(primary) != 0) unpremultiply(canvas);
  decoding.apply_profile(canvas, profile);
  decoding.facts->animated = as_text(bytes).substr(8).starts_with("avis");
  return canvas;
}

}  // namespace warpglass::formats
