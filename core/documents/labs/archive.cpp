#include "core/documents/labs/archive.hpp"

namespace warpglass::store {

Json Writer::put_blob(const void* data, std::size_t bytes) {
  Json place = Json::array({blobs_.size(), bytes});
  if (bytes != 0) blobs_.append(static_cast<const char*>(data), bytes);
  return place;
}

// JSON holds only valid UTF-8, so anything but plain ASCII is a blob.
Json Writer::put_text(const std::string& text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })
             ? Json(text)
             : put_blob(text.data(), text.size());
}

// Each byte less the one above it, which is what makes photographs and layouts compress.
Json Writer::put_image(const Image& image) {
  if (!image) return nullptr;
  const Size size = image.size();
  Json json{{"width", size.width}, {"height", size.height}, {"rows", put_blob(image.data(), size.bytes())}};
  const auto* from = reinterpret_cast<const char*>(image.data());
  char* to = blobs_.data() + blobs_.size() - size.bytes();
  const std::size_t row = Size{size.width, 1}.bytes();
  for (std::size_t i = row; i < size.bytes(); ++i) to[i] = static_cast<char>(from[i] - from[i - row]);
  return json;
}

std::string Writer::finish(const Json& json) {
  std::string head = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  const auto length = static_cast<std::uint32_t>(head.size());
  head.insert(0, reinterpret_cast<const char*>(&length), sizeof length);
  blobs_.insert(0, head);
  return std::move(blobs_);
}

Json Reader::start(std::string_view bytes) {
  std::uint32_t length = 0;
  expect(bytes.size() >= sizeof length);
  std::memcpy(&length, bytes.data(), sizeof length);
  bytes.remove_prefix(sizeof length);
  expect(length <= bytes.size());
  blobs_ = bytes.substr(length);
  Json json = Json::parse(bytes.substr(0, length), nullptr, false);
  if (json.is_discarded()) fail(Cause::bad_file, "it is damaged: its index is not JSON.");
  return json;
}

void Reader::expect(bool condition) const {
  if (!condition) fail(Cause::bad_file, "it is damaged: the field \"{}\" makes no sense.", field_);
}

std::string_view Reader::take_blob(const Json& json) {
  std::pair<std::size_t, std::size_t> place;
  take(json, place);
  expect(place.first <= blobs_.size() && place.second <= blobs_.size() - place.first);
  // Blobs that overlapped could make a small file fill the memory.
  blob_bytes_taken_ += place.second;
  expect(blob_bytes_taken_ <= blobs_.size());
  return blobs_.substr(place.first, place.second);
}

Image Reader::take_image(const Json& json) {
  if (json.is_null()) return {};
  expect(json.is_object() && json.contains("width") && json.contains("height") && json.contains("rows"));
  Size size;
  take(json["width"], size.width);
  take(json["height"], size.height);
  const std::string_view from = take_blob(json["rows"]);
  expect(size.width > 0 && size.height > 0 && size.pixels() <= max_picture_pixels &&
         from.size() == size.bytes());
  Canvas canvas(size);
  auto* to = reinterpret_cast<char*>(canvas.data());
  const std::size_t row = Size{size.width, 1}.bytes();
  std::memcpy(to, from.data(), row);
  for (std::size_t i = row; i < from.size(); ++i) to[i] = static_cast<char>(from[i] + to[i - row]);
  return Image(std::move(canvas));
}

}  // namespace warpglass::store
