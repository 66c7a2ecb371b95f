// libtiff's RGBA interface premultiplies or drops alpha, ignores quarter turns and has no floats. So samples
// are converted here, and that interface is left only YCbCr and Lab.
#include <array>
#include <cmath>
#include <cstring>
#include <vector>

#include "core/media/formats/decoders.hpp"
#include "core/media/formats/orientation.hpp"
#include "core/media/formats/tiff_file.hpp"

namespace warpglass::formats {
namespace {

template <class T>
double stored_value(const std::uint8_t* row, std::size_t index) {
  T value;
  std::memcpy(&value, row + index * sizeof value, sizeof value);
  return static_cast<double>(value);
}

double half_float(unsigned bits) {
  const int exponent = static_cast<int>(bits >> 10U & 31U);
  const double size = std::ldexp((bits & 1023U) + (exponent != 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  return (bits & 0x8000U) != 0 ? -size : size;
}

// Zero for a colour model that is not converted here.
unsigned colours_of(unsigned photometric) {
  switch (photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_PALETTE: return 1;
    case PHOTOMETRIC_RGB: return 3;
    case PHOTOMETRIC_SEPARATED: return 4;
    default: return 0;
  }
}

std::uint8_t byte_of(double share) {
  return static_cast<std::uint8_t>(share > 0 ? std::min(share, 1.0) * 255 + 0.5 : 0);
}

class SampleReader {
 public:
  SampleReader(const TiffFile& file, Size size, const Decoding& decoding)
      : file_(&file),
        decoding_(&decoding),
        size_(size),
        bits_(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1)),
        samples_(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1)),
        format_(file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT)),
        photometric_(file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC,
                                               samples_ >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK)),
        colours_(colours_of(photometric_)) {}

  [[nodiscard]] bool applies() const { return colours_ != 0 && samples_ >= colours_; }

  Canvas read() {
    const bool whole_bytes = bits_ == 8 || bits_ == 16 || bits_ == 32;
    const bool known = (format_ == SAMPLEFORMAT_UINT && bits_ >= 1 && (bits_ <= 16 || whole_bytes)) ||
                       (format_ == SAMPLEFORMAT_INT && whole_bytes) ||
                       (format_ == SAMPLEFORMAT_IEEEFP && (bits_ == 16 || bits_ == 32 || bits_ == 64));
    if (!known) decoding_->unsupported(fmt::format("{}-bit samples of format {}", bits_, format_));
    // libtiff calls the fourth sample of an unlabelled RGBA file "unspecified", as it does mere padding.
    const unsigned extra = extra_sample();
    const bool alpha = extra != EXTRASAMPLE_UNSPECIFIED || (colours_ == 3 && samples_ == 4);
    const double full = format_ == SAMPLEFORMAT_IEEEFP ? 1 : std::exp2(bits_) - 1;
    double low = 0;
    double high = full;
    // Measurements have no natural black and white, so they are stretched over their own range.
    if (format_ != SAMPLEFORMAT_UINT || bits_ == 32) {
      high = 1;
      for_each_sample([&](int, int, unsigned sample, double value) {
        if (sample >= colours_ || !std::isfinite(value)) return;
        low = std::min(low, value);
        high = std::max(high, value);
      });
    }

    Canvas canvas = read_between(low, high, full, alpha);
    if (format_ == SAMPLEFORMAT_UINT && bits_ == 16 && colours_ <= 3 && photometric_ != PHOTOMETRIC_PALETTE &&
        photometric_ != PHOTOMETRIC_MINISWHITE && looks_black(canvas)) {
      high = 0;
      for_each_sample([&](int, int, unsigned sample, double value) {
        high = std::max(high, sample < colours_ ? value : 0);
      });
      if (decoding_->stretches_to(static_cast<unsigned>(high))) canvas = read_between(0, high, full, alpha);
    }
    if (extra == EXTRASAMPLE_UNSPECIFIED) make_opaque_if_all_transparent(canvas);
    if (extra == EXTRASAMPLE_ASSOCALPHA) unpremultiply(canvas);
    return canvas;
  }

 private:
  [[nodiscard]] Canvas read_between(double low, double high, double full, bool alpha) const {
    Canvas canvas(size_);
    std::ranges::fill(canvas.pixels(), Pixel{0, 0, 0, 255});
    const std::vector<Pixel> palette = read_palette();
    const double scale = 1 / (high - low);
    for_each_sample([&](int x, int y, unsigned sample, double value) {
      Pixel& pixel = canvas.row(y)[x];
      if (sample >= colours_) {
        if (alpha && sample == colours_) pixel.a = byte_of(value / full);
      } else if (!palette.empty()) {
        pixel = palette[static_cast<std::size_t>(value)];
      } else {
        set_colour(pixel, sample, (value - low) * scale);
      }
    });
    return canvas;
  }

  void set_colour(Pixel& pixel, unsigned sample, double share) const {
    const bool counts_ink = photometric_ == PHOTOMETRIC_MINISWHITE || photometric_ == PHOTOMETRIC_SEPARATED;
    const std::uint8_t light = byte_of(counts_ink ? 1 - share : share);
    constexpr std::array channels{&Pixel::r, &Pixel::g, &Pixel::b};
    if (colours_ == 1) {
      pixel.r = pixel.g = pixel.b = light;
    } else if (sample < channels.size()) {
      pixel.*channels[sample] = light;
    } else {
      for (const auto channel : channels)
        pixel.*channel = to_byte(pixel.*channel * light, 255 * 255);  // black ink
    }
  }

  [[nodiscard]] std::vector<Pixel> read_palette() const {
    if (photometric_ != PHOTOMETRIC_PALETTE) return {};
    const std::uint16_t* red = nullptr;
    const std::uint16_t* green = nullptr;
    const std::uint16_t* blue = nullptr;
    if (format_ != SAMPLEFORMAT_UINT || bits_ > 16 ||
        TIFFGetField(file_->get(), TIFFTAG_COLORMAP, &red, &green, &blue) == 0) {
      decoding_->damaged("it has no usable palette");
    }
    std::vector<Pixel> palette(std::size_t{1} << bits_);
    // Entries have 16 bits, but old writers stored 8.
    unsigned bits_used = 0;
    for (std::size_t i = 0; i < palette.size(); ++i) bits_used |= red[i] | green[i] | blue[i];
    const auto level = [shift = bits_used > 255 ? 8 : 0](unsigned entry) {
      return static_cast<std::uint8_t>(entry >> shift);
    };
    for (std::size_t i = 0; i < palette.size(); ++i)
      palette[i] = {level(red[i]), level(green[i]), level(blue[i]), 255};
    return palette;
  }

  // The kind of the first sample beyond the colours.
  [[nodiscard]] unsigned extra_sample() const {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    return TIFFGetField(file_->get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) != 0 && count != 0
               ? kinds[0]
               : EXTRASAMPLE_UNSPECIFIED;
  }

  [[nodiscard]] double value_at(const std::uint8_t* row, std::size_t index) const {
    const bool is_signed = format_ == SAMPLEFORMAT_INT;
    const bool is_float = format_ == SAMPLEFORMAT_IEEEFP;
    switch (bits_) {
      case 8: return is_signed ? stored_value<std::int8_t>(row, index) : row[index];
      case 16:
        if (is_float) return half_float(static_cast<unsigned>(stored_value<std::uint16_t>(row, index)));
        return is_signed ? stored_value<std::int16_t>(row, index) : stored_value<std::uint16_t>(row, index);
      case 32:
        if (is_float) return stored_value<float>(row, index);
        return is_signed ? stored_value<std::int32_t>(row, index) : stored_value<std::uint32_t>(row, index);
      case 64: return stored_value<double>(row, index);
      default: return packed_value(row, index, bits_);
    }
  }

  // A strip is a tile as wide as the picture.
  template <class Visit>
  void for_each_sample(const Visit& visit) const {
    TIFF* tiff = file_->get();
    const bool tiled = TIFFIsTiled(tiff) != 0;
    const bool planar = file_->field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const unsigned together = planar ? 1 : samples_;
    const std::int64_t width = tiled ? file_->field<std::uint32_t>(TIFFTAG_TILEWIDTH) : size_.width;
    const std::int64_t height =
        file_->field<std::uint32_t>(tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, size_.height);
    const std::size_t row_bytes = (static_cast<std::size_t>(width) * together * bits_ + 7) / 8;
    const auto piece_bytes = static_cast<std::size_t>(tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff));
    if (width < 1 || height < 1 || piece_bytes == 0 || piece_bytes > 64 * size_.pixels() + (1U << 26U)) {
      decoding_->damaged("its strips or tiles have a senseless size");
    }
    const PageBuffer buffer(piece_bytes);

    std::uint32_t piece = 0;
    for (unsigned plane = 0; plane < std::min(samples_, colours_ + 1); plane += together) {
      for (std::int64_t top = 0; top < size_.height; top += height) {
        decoding_->progress.report(static_cast<double>(top), size_.height);
        for (std::int64_t left = 0; left < size_.width; left += width) {
          const auto rows = static_cast<std::size_t>(std::min(height, size_.height - top));
          const auto columns = static_cast<std::size_t>(std::min(width, size_.width - left));
          const tmsize_t got = (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
              tiff, piece++, buffer.data(), static_cast<tmsize_t>(piece_bytes));
          if (got < 0 || static_cast<std::size_t>(got) < rows * row_bytes) file_->give_up();
          visit_piece(static_cast<const std::uint8_t*>(buffer.data()), row_bytes, rows, columns, together,
                      [&](std::size_t x, std::size_t y, unsigned sample, double value) {
                        visit(static_cast<int>(left + x), static_cast<int>(top + y), plane + sample, value);
                      });
        }
      }
    }
  }

  template <class Visit>
  void visit_piece(const std::uint8_t* row, std::size_t row_bytes, std::size_t rows, std::size_t columns,
                   unsigned together, const Visit& visit) const {
    const unsigned wanted = std::min(together, colours_ + 1);
    for (std::size_t y = 0; y < rows; ++y, row += row_bytes) {
      for (std::size_t x = 0; x < columns; ++x) {
        for (unsigned sample = 0; sample < wanted; ++sample)
          visit(x, y, sample, value_at(row, x * together + sample));
      }
    }
  }

  const TiffFile* file_;
  const Decoding* decoding_;
  Size size_;
  unsigned bits_;
  unsigned samples_;
  unsigned format_;
  unsigned photometric_;
  unsigned colours_;
};

Canvas read_as_rgba(const TiffFile& file, Size size, const Decoding& decoding) {
  std::array<char, 1024> problem{};
  TIFFRGBAImage reader{};
  if (TIFFRGBAImageOK(file.get(), problem.data()) == 0 ||
      TIFFRGBAImageBegin(&reader, file.get(), 1, problem.data()) == 0) {
    decoding.unsupported(problem.data());
  }
  const std::unique_ptr<TIFFRGBAImage, decltype(&TIFFRGBAImageEnd)> ends_it(&reader, TIFFRGBAImageEnd);
  reader.req_orientation = reader.orientation;  // rows as stored
  Canvas canvas(size);
  if (TIFFRGBAImageGet(&reader, reinterpret_cast<std::uint32_t*>(canvas.data()), reader.width,
                       reader.height) == 0)
    file.give_up();
  return canvas;
}

// A raw file is a TIFF whose first picture is only a preview.
void go_to_main_picture(const TiffFile& file, Bytes bytes) {
  const std::uint8_t* dng_version = nullptr;
  bool is_raw = TIFFGetField(file.get(), TIFFTAG_DNGVERSION, &dng_version) != 0 ||
                as_text(bytes).substr(8).starts_with("CR\2");
  while (!is_raw && (file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0) {
    std::uint16_t count = 0;
    const std::uint64_t* offsets = nullptr;
    is_raw = TIFFGetField(file.get(), TIFFTAG_SUBIFD, &count, &offsets) != 0;
    if (is_raw || TIFFLastDirectory(file.get()) != 0) break;
    if (TIFFReadDirectory(file.get()) == 0) file.give_up();
  }
  if (is_raw) fail(Cause::bad_file, "it is a camera raw file. Export it as PNG or JPEG.");
}

}  // namespace

Canvas decode_tiff(Bytes bytes, const Decoding& decoding) {
  const TiffFile file(bytes, decoding);
  go_to_main_picture(file, bytes);
  const Size size = decoding.accept(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                    file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
  file.check_whole();
  SampleReader samples(file, size, decoding);
  Canvas canvas = samples.applies() ? samples.read() : read_as_rgba(file, size, decoding);
  file.check_whole();
  std::uint32_t profile_bytes = 0;
  const std::uint8_t* profile = nullptr;
  TIFFGetField(file.get(), TIFFTAG_ICCPROFILE, &profile_bytes, &profile);
  if (profile != nullptr && file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_SEPARATED) {
    decoding.facts->colours.problem = "The profile of a CMYK TIFF is not applied, so the colours may be off.";
  } else {
    decoding.apply_profile(canvas, {profile, profile_bytes});
  }
  return made_upright(std::move(canvas), file.field<std::uint16_t>(TIFFTAG_ORIENTATION));
}

}  // namespace warpglass::formats
