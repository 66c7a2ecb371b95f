#include <zlib.h>

#include "core/base/deflate.hpp"
#include "core/media/animation.hpp"

namespace warpglass {
namespace {

std::string big(std::size_t value, int bytes = 4) {
  std::string text;
  for (int i = bytes - 1; i >= 0; --i) text += static_cast<char>(value >> 8 * i & 255U);
  return text;
}

void write_chunk(OutputFile& file, const std::string& type, const std::string& data) {
  const std::string body = type + data;
  file.write(big(data.size()) + body +
             big(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size())));
}

// What has not changed is transparent, and each byte is stored less the one a pixel to its left.
std::string rows_of(const Canvas& frame, const Canvas* before) {
  std::string rows;
  for (int y = 0; y < frame.size().height; ++y) {
    rows += '\1';
    Pixel left{};
    for (int x = 0; x < frame.size().width; ++x) {
      const Pixel pixel =
          before != nullptr && before->row(y)[x] == frame.row(y)[x] ? Pixel{} : frame.row(y)[x];
      for (const auto channel : {&Pixel::r, &Pixel::g, &Pixel::b, &Pixel::a})
        rows += static_cast<char>(pixel.*channel - left.*channel);
      left = pixel;
    }
  }
  return rows;
}

}  // namespace

void encode_animated_png(const Animation& animation, OutputFile& file, const Progress& progress) {
  using namespace std::string_literals;
  std::optional<Canvas> before;
  std::size_t sequence = 0;
  for (int number = 0; number < animation.frames; ++number) {
    progress.report(number, animation.frames);
    Canvas frame = animation.draw(number);
    const std::string dimensions = big(static_cast<std::size_t>(frame.size().width)) +
                                   big(static_cast<std::size_t>(frame.size().height));
    if (number == 0) {
      file.write("\x89PNG\r\n\x1A\n");
      write_chunk(file, "IHDR", dimensions + "\x08\x06\0\0\0"s);
      write_chunk(file, "acTL", big(static_cast<std::size_t>(animation.frames)) + big(0));
    }
    write_chunk(file, "fcTL",
                big(sequence++).append(dimensions).append(8, '\0') +
                    big(static_cast<std::size_t>(animation.delay_of(number)), 2) + big(100, 2) + '\0' +
                    (number == 0 ? '\0' : '\1'));
    const std::string data = store::deflated(rows_of(frame, before ? &*before : nullptr), 4);
    write_chunk(file, number == 0 ? "IDAT" : "fdAT", number == 0 ? data : big(sequence++) + data);
    before = std::move(frame);
  }
  write_chunk(file, "IEND", "");
}

}  // namespace warpglass
