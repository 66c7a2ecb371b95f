#include "core/model/buffer.hpp"

#include <array>
#include <atomic>
#include <numeric>

#include "core/base/failure.hpp"
#include "core/base/half.hpp"
#include "core/base/text.hpp"

namespace warpglass {

std::size_t bytes_of(ElementType element) {
  constexpr std::array sizes{sizeof(Pixel),  sizeof(std::int32_t), sizeof(std::uint64_t), sizeof(float),
                             sizeof(double), sizeof(std::uint8_t), sizeof(std::uint16_t)};
  return sizes[static_cast<std::size_t>(element)];
}

std::string array_shape_text(const Shape& shape) {
  std::vector<std::string> lengths;
  lengths.reserve(shape.size());
  for (const std::size_t length : shape) lengths.push_back(grouped(static_cast<double>(length)));
  return joined(lengths, " x ");
}

std::size_t BufferType::count() const {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>{});
}

std::uint64_t new_buffer_id() {
  static std::atomic<std::uint64_t> last_id{0};
  return ++last_id;
}

Buffer::Buffer(BufferType type, std::shared_ptr<const PageBuffer> pages) {
  if (type.offset + type.bytes() > pages->size())
    fail(Cause::failed, "The buffer {} does not fit its memory.", type.name);
  contents_ = std::make_shared<const Contents>(Contents{std::move(type), std::move(pages), new_buffer_id()});
}

const void* Buffer::data() const {
  return static_cast<const std::byte*>(contents_->pages->data()) + type().offset;
}

void Buffer::check_element_size(std::size_t bytes) const {
  if (bytes != bytes_of(type().element))
    fail(Cause::failed, "The buffer {} is read as another type than it has.", type().name);
}

double Buffer::number(std::size_t index) const {
  switch (type().element) {
    case ElementType::int32: return static_cast<const std::int32_t*>(data())[index];
    case ElementType::uint64: return static_cast<double>(static_cast<const std::uint64_t*>(data())[index]);
    case ElementType::float32: return static_cast<const float*>(data())[index];
    case ElementType::float64: return static_cast<const double*>(data())[index];
    case ElementType::uint8: return static_cast<const std::uint8_t*>(data())[index];
    case ElementType::float16: return from_half(static_cast<const std::uint16_t*>(data())[index]);
    case ElementType::rgba8: break;
  }
  fail(Cause::failed, "The buffer {} holds pixels, not numbers.", type().name);
}

}  // namespace warpglass
