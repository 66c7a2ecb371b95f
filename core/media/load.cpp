#include "core/media/load.hpp"

#include <array>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/media/formats/identify.hpp"

namespace warpglass {
namespace {

struct SizeAccepted {};

// Looks at the header through a mapping, which reads only the pages that are touched: a huge file that
// is no picture, or too large a one, is refused without being read.
void check_header(const InputFile& file) {
  try {
    decode_picture(file.map().bytes(), {.on_size = [](Size) { throw SizeAccepted{}; }});
  } catch (const SizeAccepted&) {
    return;
  }
}

}  // namespace

bool looks_like_picture(const std::string& path) {
  bool known = false;
  attempt([&] {
    const InputFile file(path);
    std::array<std::uint8_t, 256> start{};
    const std::span<std::uint8_t> part(start.data(), std::min<std::uint64_t>(start.size(), file.size()));
    file.read(part);
    known = formats::identify(part).has_value();
  });
  return known;
}

Canvas decode_picture(formats::Bytes bytes, formats::Decoding decoding) {
  const formats::Bytes start = bytes.first(std::min(bytes.size(), formats::bytes_to_identify));
  const auto format = formats::identify(start);
  if (!format) throw Failure(Cause::bad_file, formats::explain_unknown(start));
  decoding.format = format->name;
  return format->decode(bytes, decoding);
}

Image load_image(const std::string& path, const Progress& progress) {
  Image image;
  const auto failure = attempt([&] {
    const InputFile file(path);
    if (file.size() > 16U << 20U) check_header(file);
    // A copy, not the mapping: a file that shrinks under a mapping kills the process.
    const PageBuffer copy(file.size());
    const std::span bytes(static_cast<std::uint8_t*>(copy.data()), copy.size());
    file.read(bytes);
    image = Image(decode_picture(bytes, {.progress = progress}));
  });
  if (failure) fail(failure->cause(), "Cannot open \"{}\": {}", printable(path), failure->message());
  return image;
}

}  // namespace warpglass
