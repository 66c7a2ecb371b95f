// What all decoders share. A decoder's Failure gives the cause alone; load_image names the file.
// The C libraries report errors through callbacks, and these throw: every Linux target unwinds C frames.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "core/base/progress.hpp"
#include "core/media/colours.hpp"
#include "core/model/image.hpp"

namespace warpglass::formats {

using Bytes = std::span<const std::uint8_t>;

// What a decoder has learnt besides the pixels.
struct FileFacts {
  std::string_view format{};
  ColourFacts colours{};
  bool animated = false;
};

struct Decoding {
  const char* format = "";
  Progress progress{};
  // Called with the picture's size as soon as the header gives it. It may throw to stop the decoder.
  void (*on_size)(Size) = nullptr;
  ColourChoice colours{};
  std::shared_ptr<FileFacts> facts = std::make_shared<FileFacts>();

  // Every decoder calls this before it allocates for pixels. Fails past the size limit.
  [[nodiscard]] Size accept(std::int64_t width, std::int64_t height) const;

  bool apply_profile(const Canvas& canvas, Bytes profile, bool inks = false) const {  // NOLINT(*-nodiscard)
    return warpglass::apply_profile(canvas, profile, colours, facts->colours, inks);
  }
  // Notes the space, and returns whether the decoder is to convert from it.
  [[nodiscard]] bool converts_from(ColourSpace space) const;
  // Notes the brightest value of a 16-bit picture, and returns whether the decoder is to make that white.
  [[nodiscard]] bool stretches_to(unsigned brightest) const;

  [[noreturn]] void truncated() const;
  [[noreturn]] void damaged(std::string_view detail) const;
  [[noreturn]] void unsupported(std::string_view feature) const;
};

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Reads fields in order. Running out of bytes is reported as truncation.
class Reader {
 public:
  Reader(Bytes bytes, const Decoding& decoding) : bytes_(bytes), decoding_(&decoding) {}

  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] std::size_t left() const { return bytes_.size() - position_; }
  // -1 at the end.
  [[nodiscard]] int peek() const { return left() != 0 ? bytes_[position_] : -1; }

  void require(std::uint64_t count) const {
    if (count > left()) decoding_->truncated();
  }
  Bytes take(std::uint64_t count) {
    require(count);
    position_ += count;
    return bytes_.subspan(position_ - count, count);
  }
  void seek(std::uint64_t position) {
    position_ = 0;
    take(position);
  }
  std::uint8_t byte() { return take(1)[0]; }
  std::uint32_t little(unsigned bytes) {
    std::uint32_t value = 0;
    for (unsigned shift = 0; const std::uint8_t next : take(bytes)) {
      value |= std::uint32_t{next} << shift;
      shift += 8;
    }
    return value;
  }
  std::uint64_t big(unsigned bytes) {
    std::uint64_t value = 0;
    for (const std::uint8_t next : take(bytes)) value = value << 8U | next;
    return value;
  }

 private:
  Bytes bytes_;
  const Decoding* decoding_;
  std::size_t position_ = 0;
};

// From 0..max to 0..255, rounded.
inline std::uint8_t to_byte(std::uint64_t value, std::uint64_t max) {
  return static_cast<std::uint8_t>((std::min(value, max) * 255 + max / 2) / max);
}

// The `index`-th value in a row of values of `bits` bits each (at most 24), packed from the high bit down.
inline unsigned packed_value(const std::uint8_t* row, std::size_t index, unsigned bits) {
  const std::size_t end = (index + 1) * bits;
  unsigned window = 0;
  for (std::size_t at = index * bits / 8; at < (end + 7) / 8; ++at) window = window << 8U | row[at];
  return window >> (8 - end % 8) % 8 & ((1U << bits) - 1);
}

// Many writers leave an unused fourth byte at zero, which would make the whole picture invisible.
void make_opaque_if_all_transparent(const Canvas& canvas);
void unpremultiply(const Canvas& canvas);
// Whether it uses less than an eighth of its range.
bool looks_black(const Canvas& canvas);

}  // namespace warpglass::formats
