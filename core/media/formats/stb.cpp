// The formats that stb_image reads well, once it is known that the file is whole: by itself it takes the
// end of a file for zeros, and checks no checksum.
#include <stb_image.h>
#include <zlib.h>

#include <charconv>
#include <climits>
#include <cstring>
#include <vector>

#include "core/base/deflate.hpp"
#include "core/media/formats/decoders.hpp"
#include "core/media/formats/orientation.hpp"

namespace warpglass::formats {
namespace {

struct Source {
  Bytes left;
  std::size_t total;
  const Decoding* decoding;
  const char* own_buffer = nullptr;  // where stb reads ahead to; any other read is of bytes that it needs
  bool ran_out = false;

  static int read(void* self, char* to, int wanted) {
    auto& source = *static_cast<Source*>(self);
    if (source.own_buffer == nullptr) source.own_buffer = to;
    const std::size_t count = std::min(source.left.size(), static_cast<std::size_t>(wanted));
    std::copy_n(source.left.begin(), count, to);
    source.left = source.left.subspan(count);
    source.decoding->progress.note(static_cast<double>(source.total - source.left.size()),
                                   2.0 * static_cast<double>(source.total));
    if (count == static_cast<std::size_t>(wanted) || (count != 0 && to == source.own_buffer))
      return static_cast<int>(count);
    // Ones, because a run length of zero would keep stb in its loop for ever.
    source.ran_out = true;
    std::fill(to + count, to + wanted, 1);
    return wanted;
  }

  static void skip(void* self, int count) {
    auto& source = *static_cast<Source*>(self);
    source.left =
        source.left.subspan(std::min(source.left.size(), static_cast<std::size_t>(std::max(count, 0))));
  }

  static int at_end(void* self) { return static_cast<Source*>(self)->left.empty() ? 1 : 0; }
};

Canvas decode_with_stb(Bytes bytes, Size size, const Decoding& decoding) {
  Source source{bytes, bytes.size(), &decoding};
  const stbi_io_callbacks callbacks{Source::read, Source::skip, Source::at_end};
  Size got;
  int channels = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_callbacks(&callbacks, &source, &got.width, &got.height, &channels, 4), stbi_image_free);
  if (source.ran_out) decoding.truncated();
  const std::string_view reason =
      pixels || stbi_failure_reason() == nullptr ? "its size is not as stated" : stbi_failure_reason();
  if (reason == "outofmem") throw std::bad_alloc();
  if (!pixels || got != size) decoding.damaged(reason);

  decoding.progress.report(9, 10);
  Canvas canvas(size);
  std::memcpy(canvas.data(), pixels.get(), size.bytes());
  return canvas;
}

// For a PNG that has been decoded once, and so is known to be sound.
Canvas with_sixteen_bits(Bytes bytes, Size size, const std::function<Canvas(std::span<std::uint16_t>)>& use) {
  int channels = 0;
  const std::unique_ptr<stbi_us, decltype(&stbi_image_free)> samples(
      stbi_load_16_from_memory(bytes.data(), static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX)),
                               &size.width, &size.height, &channels, 4),
      stbi_image_free);
  if (!samples) throw std::bad_alloc();
  return use({samples.get(), 4 * size.pixels()});
}

Canvas stretched(std::span<const std::uint16_t> samples, Canvas canvas, const Decoding& decoding) {
  unsigned brightest = 0;
  for (std::size_t i = 0; i < samples.size(); ++i)
    brightest = std::max(brightest, i % 4 == 3 ? 0U : samples[i]);
  if (!decoding.stretches_to(brightest)) return canvas;
  for (const std::uint16_t* sample = samples.data(); Pixel& p : canvas.pixels()) {
    p = {to_byte(sample[0], brightest), to_byte(sample[1], brightest), to_byte(sample[2], brightest), p.a};
    sample += 4;
  }
  return canvas;
}

// The chunk holds a name, a zero, a method and the deflated profile.
std::string png_profile(std::string_view chunk) {
  std::string profile = "damaged";
  attempt([&] { profile = store::inflated(chunk.substr(chunk.find('\0') + 2), 16U << 20U); });
  return profile;
}

void skip_gif_palette(Reader& reader, unsigned flags) {
  if ((flags & 0x80U) != 0) reader.take(6U << (flags & 7U));
}

// Walks every frame. A file that lacks nothing but its end marker is whole.
void check_gif_blocks(Reader& reader, const Decoding& decoding) {
  bool has_frame = false;
  while (!has_frame || reader.left() != 0) {
    // Stray zeros occur between blocks. Zeros up to the end are a download that never arrived.
    while (reader.peek() == 0) reader.byte();
    const std::uint8_t kind = reader.byte();
    if (kind == 0x2C) {
      skip_gif_palette(reader, reader.take(9)[8]);
      decoding.facts->animated = std::exchange(has_frame, true);
    } else if (kind != 0x21) {
      if (has_frame) return;
      decoding.damaged("it has no frame");
    }
    reader.byte();  // the extension's label, or the frame's code size
    for (std::uint8_t length = reader.byte(); length != 0; length = reader.byte()) reader.take(length);
  }
}

}  // namespace

Canvas decode_png(Bytes bytes, const Decoding& decoding) {
  Reader reader(bytes, decoding);
  if (as_text(reader.take(8)) != "\x89PNG\r\n\x1A\n")
    decoding.damaged("it was copied as text, and its line ends were changed");
  Size size;
  int orientation = 1;
  unsigned depth = 0;
  std::string profile;
  std::optional<ColourSpace> space;
  for (std::string_view type; type != "IEND";) {
    const Bytes chunk = reader.take(reader.big(4) + 4);
    const std::uint64_t checksum = reader.big(4);
    type = as_text(chunk.first(4));
    Reader fields(chunk.subspan(4), decoding);
    if (type == "IHDR") {
      const auto width = static_cast<std::int64_t>(fields.big(4));
      size = decoding.accept(width, static_cast<std::int64_t>(fields.big(4)));
      depth = fields.byte();
    }
    if (type == "acTL") decoding.facts->animated = fields.big(4) > 1;
    if (type == "iCCP") profile = png_profile(as_text(chunk.subspan(4)));
    if (type == "cICP") space = ColourSpace{fields.byte(), fields.byte()};
    if (type == "eXIf") orientation = exif_orientation(chunk.subspan(4));
    // A capital letter marks a chunk that the picture needs.
    const bool needed = (chunk[0] & 0x20U) == 0;
    if (needed && crc32_z(0, chunk.data(), chunk.size()) != checksum) decoding.damaged("a checksum is wrong");
  }
  if (size.pixels() == 0) decoding.damaged("it has no header");
  Canvas canvas = decode_with_stb(bytes, size, decoding);
  if (space && decoding.converts_from(*space)) {
    canvas =
        with_sixteen_bits(bytes, size, [&](auto samples) { return convert_to_srgb(samples, size, *space); });
  } else if (depth == 16 && looks_black(canvas)) {
    canvas = with_sixteen_bits(bytes, size,
                               [&](auto samples) { return stretched(samples, std::move(canvas), decoding); });
  }
  if (!space)
    decoding.apply_profile(canvas, {reinterpret_cast<const std::uint8_t*>(profile.data()), profile.size()});
  return made_upright(std::move(canvas), orientation);
}

Canvas decode_gif(Bytes bytes, const Decoding& decoding) {
  Reader reader(bytes, decoding);
  reader.take(6);
  const std::uint32_t width = reader.little(2);
  const Size size = decoding.accept(width, reader.little(2));
  skip_gif_palette(reader, reader.take(3)[0]);
  check_gif_blocks(reader, decoding);

  // Browsers leave the area around a small first frame transparent. stb paints it with the background
  // colour, red and blue swapped, unless that is colour 0.
  std::vector<std::uint8_t> patched(bytes.begin(), bytes.end());
  patched.at(11) = 0;
  return decode_with_stb(patched, size, decoding);
}

Canvas decode_tga(Bytes bytes, const Decoding& decoding) {
  Reader reader(bytes, decoding);
  reader.take(12);
  const std::uint32_t width = reader.little(2);
  const Size size = decoding.accept(width, reader.little(2));
  const unsigned bytes_in_pixel = (reader.byte() + 7U) / 8;
  const std::uint8_t descriptor = reader.byte();
  const bool run_length_coded = bytes[2] >= 9;
  reader.require(size.pixels() * bytes_in_pixel / (run_length_coded ? 128 : 1));

  Canvas canvas = decode_with_stb(bytes, size, decoding);
  if ((descriptor & 0x0FU) == 0) make_opaque_if_all_transparent(canvas);
  const bool right_to_left = (descriptor & 0x10U) != 0;
  return made_upright(std::move(canvas), right_to_left ? 2 : 1);
}

Canvas decode_psd(Bytes bytes, const Decoding& decoding) {
  Reader reader(bytes, decoding);
  reader.take(14);
  const auto height = static_cast<std::int64_t>(reader.big(4));
  const Size size = decoding.accept(static_cast<std::int64_t>(reader.big(4)), height);
  const std::uint64_t depth = reader.big(2);
  if (reader.big(2) != 3 || depth != 8) decoding.unsupported("it is not 8-bit RGB");
  return decode_with_stb(bytes, size, decoding);
}

Canvas decode_radiance(Bytes bytes, const Decoding& decoding) {
  // The size follows the header's blank line, as "-Y height +X width".
  std::string_view text = as_text(bytes);
  const std::size_t blank = text.find("\n\n");
  if (blank == std::string_view::npos || text.find('\n', blank + 2) == std::string_view::npos)
    decoding.truncated();
  text.remove_prefix(blank + 2);
  const auto take_side = [&](std::string_view label) {
    if (!text.starts_with(label)) decoding.unsupported("its rows are stored turned or flipped");
    int side = 0;
    text = {std::from_chars(text.begin() + label.size(), text.end(), side).ptr, text.end()};
    return side;
  };
  const int height = take_side("-Y ");
  return decode_with_stb(bytes, decoding.accept(take_side(" +X "), height), decoding);
}

}  // namespace warpglass::formats
