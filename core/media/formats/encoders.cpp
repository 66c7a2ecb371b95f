#include "core/media/formats/encoders.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <vector>

#include <jpeglib.h>

namespace warpglass::formats {
namespace {

using Row = std::vector<std::uint8_t>;

bool is_opaque(const Image& image) {
  return std::ranges::all_of(image.pixels(), [](Pixel p) { return p.a == 255; });
}

// Calls `take` with each row as RGB, laid over white.
void for_each_rgb_row(const Image& image, const Progress& progress, const auto& take) {
  const Size size = image.size();
  Row row(3 * static_cast<std::size_t>(size.width));
  for (int y = 0; y < size.height; ++y) {
    progress.report(y, size.height);
    std::uint8_t* out = row.data();
    for (const Pixel p : std::span(image.row(y), static_cast<std::size_t>(size.width))) {
      for (const unsigned channel : {p.r, p.g, p.b})
        *out++ = static_cast<std::uint8_t>(255 - ((255 - channel) * p.a + 127) / 255);
    }
    take(row);
  }
}

struct PngWriter {
  png_structp png = png_create_write_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp, png_const_charp text) { fail(Cause::failed, "libpng failed ({}).", text); },
      [](png_structp, png_const_charp) {});
  png_infop info = png_create_info_struct(png);

  PngWriter() = default;
  PngWriter(const PngWriter&) = delete;
  PngWriter& operator=(const PngWriter&) = delete;
  ~PngWriter() { png_destroy_write_struct(&png, &info); }
};

// Sends libjpeg's output to a file, a buffer at a time.
struct JpegSink : jpeg_destination_mgr {
  OutputFile* file;
  std::array<JOCTET, 1U << 16U> buffer{};

  explicit JpegSink(OutputFile& target) : jpeg_destination_mgr{}, file(&target) {
    init_destination = [](j_compress_ptr info) { flush(info, 0); };
    empty_output_buffer = [](j_compress_ptr info) -> boolean { return flush(info, sizeof buffer); };
    term_destination = [](j_compress_ptr info) { flush(info, sizeof buffer - info->dest->free_in_buffer); };
  }

  static boolean flush(j_compress_ptr info, std::size_t bytes) {
    auto& sink = *static_cast<JpegSink*>(info->dest);
    sink.file->write(sink.buffer.data(), bytes);
    sink.next_output_byte = sink.buffer.data();
    sink.free_in_buffer = sink.buffer.size();
    return TRUE;
  }
};

}  // namespace

void encode_png(const Image& image, OutputFile& file, const Progress& progress) {
  const PngWriter writer;
  if (writer.info == nullptr) throw std::bad_alloc();
  png_set_write_fn(
      writer.png, &file,
      [](png_structp png, png_bytep data, std::size_t bytes) {
        static_cast<OutputFile*>(png_get_io_ptr(png))->write(data, bytes);
      },
      [](png_structp) {});
  // Somewhat larger files than the default settings give, in a fraction of the time.
  png_set_compression_level(writer.png, 1);
  png_set_filter(writer.png, 0, PNG_FILTER_SUB);

  const Size size = image.size();
  const bool opaque = is_opaque(image);
  png_set_IHDR(writer.png, writer.info, static_cast<png_uint_32>(size.width),
               static_cast<png_uint_32>(size.height), 8, opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(writer.png, writer.info);
  if (opaque) png_set_filler(writer.png, 0, PNG_FILLER_AFTER);
  for (int y = 0; y < size.height; ++y) {
    progress.report(y, size.height);
    png_write_row(writer.png, reinterpret_cast<png_const_bytep>(image.row(y)));
  }
  png_write_end(writer.png, nullptr);
}

void encode_jpeg(const Image& image, OutputFile& file, const Progress& progress) {
  jpeg_compress_struct info{};
  jpeg_error_mgr errors{};
  info.err = jpeg_std_error(&errors);
  errors.error_exit = [](j_common_ptr common) {
    std::array<char, JMSG_LENGTH_MAX> text{};
    common->err->format_message(common, text.data());
    fail(Cause::bad_file, "libjpeg refused it ({}).", text.data());
  };
  jpeg_create_compress(&info);
  const std::unique_ptr<jpeg_compress_struct, decltype(&jpeg_destroy_compress)> destroys_it(
      &info, jpeg_destroy_compress);
  JpegSink sink(file);
  info.dest = &sink;
  info.image_width = static_cast<JDIMENSION>(image.size().width);
  info.image_height = static_cast<JDIMENSION>(image.size().height);
  info.input_components = 3;
  info.in_color_space = JCS_RGB;
  jpeg_set_defaults(&info);
  jpeg_set_quality(&info, 92, TRUE);
  // Full colour resolution: outputs are looked at pixel by pixel.
  info.comp_info[0].h_samp_factor = info.comp_info[0].v_samp_factor = 1;
  jpeg_start_compress(&info, TRUE);
  for_each_rgb_row(image, progress, [&](Row& row) {
    JSAMPROW start = row.data();
    jpeg_write_scanlines(&info, &start, 1);
  });
  jpeg_finish_compress(&info);
}

void encode_bmp(const Image& image, OutputFile& file, const Progress& progress) {
  const Size size = image.size();
  const bool opaque = is_opaque(image);
  const std::uint32_t channels = opaque ? 3 : 4;
  const std::uint32_t stride = (static_cast<std::uint32_t>(size.width) * channels + 3) / 4 * 4;
  const std::uint32_t pixel_bytes = stride * static_cast<std::uint32_t>(size.height);
  // Only the longer header can say that there is alpha.
  const std::uint32_t header_bytes = opaque ? 40 : 108;
  const std::uint32_t pixels_at = 14 + header_bytes;
  constexpr std::uint32_t dots_a_metre = 2835;
  constexpr std::uint32_t srgb = 0x73524742;

  std::string header = "BM";
  for (const std::uint32_t field :
       {pixels_at + pixel_bytes, 0U, pixels_at, header_bytes, static_cast<std::uint32_t>(size.width),
        static_cast<std::uint32_t>(size.height), 1U | channels * 8 << 16U, opaque ? 0U : 3U, pixel_bytes,
        dots_a_metre, dots_a_metre, 0U, 0U, 0xFF0000U, 0xFF00U, 0xFFU, 0xFF000000U, srgb}) {
    for (unsigned shift = 0; shift < 32; shift += 8) header += static_cast<char>(field >> shift);
  }
  header.resize(pixels_at);
  file.write(header);

  Row row(stride);
  for (int y = size.height - 1; y >= 0; --y) {
    progress.report(size.height - y, size.height);
    std::uint8_t* out = row.data();
    for (const Pixel p : std::span(image.row(y), static_cast<std::size_t>(size.width))) {
      out = std::copy_n(std::array{p.b, p.g, p.r, p.a}.begin(), channels, out);
    }
    file.write(row.data(), row.size());
  }
}

void encode_ppm(const Image& image, OutputFile& file, const Progress& progress) {
  file.write(fmt::format("P6\n{} {}\n255\n", image.size().width, image.size().height));
  for_each_rgb_row(image, progress, [&](const Row& row) { file.write(row.data(), row.size()); });
}

}  // namespace warpglass::formats
