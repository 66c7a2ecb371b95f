#include "core/media/load.hpp"

#include <array>

#include "core/base/file_system.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/media/formats/identify.hpp"

namespace warpglass {
namespace {

struct SizeAccepted {};

// Looks at the header through a mapping, which reads only the pages that are touched: a huge file that
// is no picture, or too large a one, is refused without being read.
void check_header(const InputFile& file) {
  formats::Decoding decoding;
  decoding.on_size = [](Size) { throw SizeAccepted{}; };
  try {
    decode_picture(file.map().bytes(), decoding);
  } catch (const SizeAccepted&) {
    return;
  }
}

// Empty if it cannot be read.
std::vector<std::uint8_t> start_of(const std::string& path) {
  std::vector<std::uint8_t> start;
  attempt([&] {
    const InputFile file(path);
    start.resize(std::min<std::uint64_t>(formats::bytes_to_identify, file.size()));
    file.read(start);
  });
  return start;
}

}  // namespace

bool looks_like_video(const std::string& path) { return formats::is_video(start_of(path)); }

bool looks_like_picture(const std::string& path) {
  const std::vector<std::uint8_t> start = start_of(path);
  return formats::identify(start) || formats::is_video(start);
}

Canvas decode_picture(formats::Bytes bytes, formats::Decoding decoding) {
  const formats::Bytes start = bytes.first(std::min(bytes.size(), formats::bytes_to_identify));
  const auto format = formats::identify(start);
  if (!format) throw Failure(Cause::bad_file, formats::explain_unknown(start));
  decoding.facts->format = decoding.format = format->name;
  return format->decode(bytes, decoding);
}

Image load_image(const std::string& path, const formats::Decoding& decoding) {
  Image image;
  const auto failure = attempt([&] {
    if (path.find("://") != std::string::npos && !file_status(path).exists)
      fail(Cause::bad_file,
           "it is an address, and only files on this computer are opened. Download it first.");
    const InputFile file(path);
    if (file.size() > 16U << 20U) check_header(file);
    // A copy, not the mapping: a file that shrinks under a mapping kills the process.
    const PageBuffer copy(file.size());
    const std::span bytes(static_cast<std::uint8_t*>(copy.data()), copy.size());
    file.read(bytes);
    image = Image(decode_picture(bytes, decoding));
  });
  if (failure) fail(failure->cause(), "Cannot open \"{}\": {}", printable(path), failure->message());
  return image;
}

}  // namespace warpglass
