// Windows and OS/2 bitmaps. stb_image has no run-length coding, and misplaces the pixels of several headers.
#include <array>
#include <bit>

#include "core/media/formats/decoders.hpp"

namespace warpglass::formats {
namespace {

enum Coding : std::uint8_t { plain = 0, runs_of_8 = 1, runs_of_4 = 2, masks = 3, masks_with_alpha = 6 };

constexpr std::size_t file_header_bytes = 14;
constexpr std::uint32_t oldest_header_bytes = 12;

std::uint8_t masked(std::uint32_t value, std::uint32_t mask, std::uint8_t absent) {
  if (mask == 0) return absent;
  const int shift = std::countr_zero(mask);
  return mask >> shift == 255 ? static_cast<std::uint8_t>(value >> shift)
                              : to_byte((value & mask) >> shift, mask >> shift);
}

class Bmp {
 public:
  Bmp(Bytes bytes, const Decoding& decoding) : reader_(bytes, decoding), decoding_(&decoding) {}

  Canvas decode() {
    reader_.take(10);
    const std::uint32_t pixels_at = reader_.little(4);
    read_header();
    read_masks();
    read_palette(pixels_at);
    // Some writers leave the offset out; the pixels then follow at once.
    if (pixels_at != 0) reader_.seek(pixels_at);
    if (coding_ != runs_of_8 && coding_ != runs_of_4) return read_rows();
    Canvas canvas(size_);
    std::ranges::fill(canvas.pixels(), palette_[0]);
    read_runs(canvas);
    return canvas;
  }

 private:
  void read_header() {
    header_bytes_ = reader_.little(4);
    const bool oldest = header_bytes_ == oldest_header_bytes;
    if (!oldest && header_bytes_ < 16) decoding_->damaged("its header is too short");
    const std::int64_t width = static_cast<std::int32_t>(reader_.little(oldest ? 2 : 4));
    const std::int64_t height = static_cast<std::int32_t>(reader_.little(oldest ? 2 : 4));
    top_down_ = height < 0;
    size_ = decoding_->accept(width, std::abs(height));
    reader_.take(2);
    bits_ = reader_.little(2);
    if (header_bytes_ >= 20) coding_ = reader_.little(4);
    if (header_bytes_ >= 36) {
      reader_.take(12);
      colours_ = reader_.little(4);
    }

    const bool has_masks = coding_ == masks || coding_ == masks_with_alpha;
    const bool known = (coding_ == plain && (bits_ == 24 || (std::has_single_bit(bits_) && bits_ <= 32))) ||
                       (coding_ == runs_of_8 && bits_ == 8) || (coding_ == runs_of_4 && bits_ == 4) ||
                       (has_masks && (bits_ == 16 || bits_ == 24 || bits_ == 32));
    if (!known) decoding_->unsupported(fmt::format("compression {} with {} bits a pixel", coding_, bits_));
  }

  void read_masks() {
    masks_ = bits_ == 16 ? Masks{0x7C00, 0x3E0, 0x1F, 0}
                         : Masks{0xFF0000, 0xFF00, 0xFF, bits_ == 32 ? 0xFF000000 : 0};
    std::size_t end = file_header_bytes + header_bytes_;
    if (coding_ == masks || coding_ == masks_with_alpha) {
      // At the same place whether the header includes them or they follow it.
      reader_.seek(file_header_bytes + 40);
      masks_ = {reader_.little(4), reader_.little(4), reader_.little(4), 0};
      if (header_bytes_ >= 56 || coding_ == masks_with_alpha) masks_[3] = reader_.little(4);
      end = std::max(end, reader_.position());
    }
    reader_.seek(end);
  }

  void read_palette(std::size_t pixels_at) {
    palette_.fill({0, 0, 0, 255});
    if (bits_ > 8) return;
    const unsigned entry_bytes = header_bytes_ == oldest_header_bytes ? 3 : 4;
    std::size_t count = std::min(colours_ != 0 ? colours_ : 256U, 1U << bits_);
    if (pixels_at >= reader_.position())
      count = std::min(count, (pixels_at - reader_.position()) / entry_bytes);
    for (std::size_t i = 0; i < count; ++i) {
      const Bytes entry = reader_.take(entry_bytes);
      palette_[i] = {entry[2], entry[1], entry[0], 255};
    }
  }

  [[nodiscard]] Pixel* row_of(const Canvas& canvas, int stored_row) const {
    return canvas.row(top_down_ ? stored_row : size_.height - 1 - stored_row);
  }

  [[nodiscard]] Pixel pixel_at(const std::uint8_t* row, std::size_t x) const {
    if (bits_ <= 8) return palette_[packed_value(row, x, bits_)];
    std::uint32_t value = 0;
    for (unsigned i = 0; i < bits_ / 8; ++i) value |= std::uint32_t{row[x * (bits_ / 8) + i]} << 8 * i;
    return {masked(value, masks_[0], 0), masked(value, masks_[1], 0), masked(value, masks_[2], 0),
            masked(value, masks_[3], 255)};
  }

  Canvas read_rows() {
    const std::size_t used = (static_cast<std::size_t>(size_.width) * bits_ + 7) / 8;
    const std::size_t stride = (used + 3) / 4 * 4;
    // The last row's padding is often left out.
    const Bytes rows = reader_.take(stride * static_cast<std::size_t>(size_.height - 1) + used);
    Canvas canvas(size_);
    for (int y = 0; y < size_.height; ++y) {
      decoding_->progress.report(y, size_.height);
      Pixel* out = row_of(canvas, y);
      for (int x = 0; x < size_.width; ++x)
        out[x] = pixel_at(&rows[stride * static_cast<std::size_t>(y)], static_cast<std::size_t>(x));
    }
    if (coding_ == plain) make_opaque_if_all_transparent(canvas);
    return canvas;
  }

  // Pixels that the runs jump over keep the first colour, as in Windows.
  void read_runs(const Canvas& canvas) {
    std::int64_t x = 0;
    int y = 0;
    const auto put = [&](Pixel colour) {
      if (x < size_.width) row_of(canvas, y)[x] = colour;  // writers pad rows with runs
      ++x;
    };
    while (y < size_.height && (y < size_.height - 1 || x < size_.width)) {
      const std::uint8_t count = reader_.byte();
      const std::uint8_t value = reader_.byte();
      if (count != 0) {
        for (unsigned i = 0; i < count; ++i) put(pixel_at(&value, bits_ == 4 ? i % 2 : 0));
      } else if (value == 0) {
        x = 0;
        decoding_->progress.report(++y, size_.height);
      } else if (value == 1) {
        return;
      } else if (value == 2) {
        x += reader_.byte();
        y += reader_.byte();
      } else {
        const Bytes literal = reader_.take((value * bits_ + 15) / 16 * 2);
        for (unsigned i = 0; i < value; ++i) put(pixel_at(literal.data(), i));
      }
    }
  }

  using Masks = std::array<std::uint32_t, 4>;

  Reader reader_;
  const Decoding* decoding_;
  std::uint32_t header_bytes_ = 0;
  Size size_;
  bool top_down_ = false;
  std::uint32_t bits_ = 0;
  std::uint32_t coding_ = plain;
  std::uint32_t colours_ = 0;
  Masks masks_{};
  std::array<Pixel, 256> palette_{};
};

}  // namespace

Canvas decode_bmp(Bytes bytes, const Decoding& decoding) { return Bmp(bytes, decoding).decode(); }

}  // namespace warpglass::formats
