// PBM, PGM, PPM and PAM. stb_image ignores maxval and reads past its buffer on 16-bit files.
#include <array>
#include <cctype>
#include <vector>

#include "core/media/formats/decoders.hpp"

namespace warpglass::formats {
namespace {

struct Header {
  int kind = 0;  // the digit after the P
  Size size;
  std::int64_t channels = 1;
  std::int64_t max = 1;

  [[nodiscard]] bool is_text() const { return kind <= 3; }
  [[nodiscard]] bool is_bitmap() const { return kind == 1 || kind == 4; }
};

class Pnm {
 public:
  unsigned brightest = 0;  // of a 16-bit picture

  Pnm(Bytes bytes, const Decoding& decoding) : reader_(bytes, decoding), decoding_(&decoding) {}

  // `white` is the value that becomes 255, if that is not the file's maxval.
  Canvas decode(unsigned white = 0) {
    const Header header = read_header();
    const auto values_in_row = static_cast<std::size_t>(header.size.width * header.channels);
    const std::size_t row_bytes = header.kind == 4
                                      ? (values_in_row + 7) / 8
                                      : values_in_row * (header.max > 255 && !header.is_text() ? 2 : 1);
    reader_.require(row_bytes * static_cast<std::size_t>(header.size.height));
    if (!header.is_text()) skip_windows_line_end(row_bytes * static_cast<std::size_t>(header.size.height));

    std::vector<std::uint8_t> levels;
    for (std::int64_t value = 0; value <= header.max; ++value) {
      levels.push_back(to_byte(static_cast<std::uint64_t>(header.is_bitmap() ? 1 - value : value),
                               white != 0 ? white : static_cast<std::uint64_t>(header.max)));
    }
    Canvas canvas(header.size);
    std::vector<std::uint8_t> values(values_in_row);
    for (int y = 0; y < header.size.height; ++y) {
      decoding_->progress.report(y, header.size.height);
      const std::uint8_t* row = header.is_text() ? nullptr : reader_.take(row_bytes).data();
      for (std::size_t i = 0; i < values_in_row; ++i) {
        const std::size_t value = row == nullptr ? text_value(header) : binary_value(header, row, i);
        if (value >= levels.size())
          decoding_->damaged(fmt::format("a value of {} is above its maxval of {}", value, header.max));
        values[i] = levels[value];
        if (header.max == 65'535 && header.channels % 2 != 0)
          brightest = std::max(brightest, static_cast<unsigned>(value));
      }
      spread(values, static_cast<std::size_t>(header.channels), canvas.row(y));
    }
    return canvas;
  }

 private:
  void skip_line() {
    while (reader_.peek() != '\n' && reader_.peek() != '\r') reader_.byte();
  }

  void skip_blanks() {
    for (; reader_.peek() == '#' || std::isspace(reader_.peek()) != 0; reader_.byte()) {
      if (reader_.peek() == '#') skip_line();
    }
    reader_.require(1);
  }

  std::int64_t number() {
    skip_blanks();
    if (std::isdigit(reader_.peek()) == 0)
      decoding_->damaged(fmt::format("a number should start at byte {}", reader_.position()));
    std::int64_t value = 0;
    while (std::isdigit(reader_.peek()) != 0)
      value = std::min<std::int64_t>(value * 10 + reader_.byte() - '0', 999'999'999'999);
    return value;
  }

  std::string word() {
    skip_blanks();
    std::string text;
    while (text.size() < 16 && std::isgraph(reader_.peek()) != 0) text += static_cast<char>(reader_.byte());
    return text;
  }

  Header read_header() {
    Header header{.kind = reader_.take(2)[1] - '0', .size = {}};
    std::int64_t width = 0;
    std::int64_t height = 0;
    if (header.kind == 7) {
      for (std::string key = word(); key != "ENDHDR"; key = word()) {
        if (key == "WIDTH") width = number();
        if (key == "HEIGHT") height = number();
        if (key == "DEPTH") header.channels = number();
        if (key == "MAXVAL") header.max = number();
        skip_line();
      }
    } else {
      width = number();
      height = number();
      if (!header.is_bitmap()) header.max = number();
      if (header.kind % 3 == 0) header.channels = 3;
    }
    header.size = decoding_->accept(width, height);
    if (header.max < 1 || header.max > 65'535)
      decoding_->damaged(fmt::format("maxval is {}, not 1 to 65,535", header.max));
    if (header.channels < 1 || header.channels > 4)
      decoding_->unsupported(fmt::format("it has {} channels", header.channels));
    if (reader_.peek() == '#') skip_line();
    // Exactly one blank ends the header: a binary pixel may well look like another.
    header_ended_with_return_ = reader_.byte() == '\r';
    return header;
  }

  // A header printed on Windows ends in two bytes. The file's length tells that from a pixel of value 10.
  void skip_windows_line_end(std::size_t pixel_bytes) {
    if (header_ended_with_return_ && reader_.peek() == '\n' && reader_.left() > pixel_bytes) reader_.byte();
  }

  std::size_t text_value(const Header& header) {
    if (!header.is_bitmap()) return static_cast<std::size_t>(number());
    skip_blanks();  // a bitmap's digits need no blanks between them
    return static_cast<std::uint8_t>(reader_.byte() - '0');
  }

  static std::size_t binary_value(const Header& header, const std::uint8_t* row, std::size_t i) {
    if (header.is_bitmap()) return packed_value(row, i, 1);
    return header.max > 255 ? row[2 * i] * 256U + row[2 * i + 1] : row[i];
  }

  static void spread(const std::vector<std::uint8_t>& values, std::size_t channels, Pixel* out) {
    const std::size_t next = channels >= 3 ? 1 : 0;
    for (std::size_t i = 0; i < values.size(); i += channels) {
      *out++ = {values[i], values[i + next], values[i + 2 * next],
                channels % 2 == 0 ? values[i + channels - 1] : std::uint8_t{255}};
    }
  }

  Reader reader_;
  const Decoding* decoding_;
  bool header_ended_with_return_ = false;
};

}  // namespace

Canvas decode_pnm(Bytes bytes, const Decoding& decoding) {
  Pnm file(bytes, decoding);
  Canvas canvas = file.decode();
  if (file.brightest != 0 && looks_black(canvas) && decoding.stretches_to(file.brightest))
    return Pnm(bytes, decoding).decode(file.brightest);
  return canvas;
}

}  // namespace warpglass::formats
