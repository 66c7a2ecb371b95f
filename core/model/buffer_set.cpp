#include "core/model/buffer_set.hpp"

namespace warpglass {

BufferLayout::BufferLayout(std::vector<BufferType> types, bool apart) : types_(std::move(types)) {
  constexpr std::size_t alignment = 256;
  std::size_t end = 0;
  for (const BufferType* last = nullptr; BufferType& type : types_) {
    if (apart && last != nullptr) end += last->bytes() + type.bytes() + alignment;
    last = &type;
    type.offset = (end + alignment - 1) / alignment * alignment;
    end = type.offset + type.bytes();
  }
  bytes_ = std::max(bytes_, (end + 3) / 4 * 4);
}

BufferSet::BufferSet(const BufferLayout& layout, PageBuffer pages)
    : pages_(std::make_shared<const PageBuffer>(std::move(pages))),
      data_(pages_->data()),
      bytes_(layout.bytes()),
      id_(new_buffer_id()) {
  buffers_.reserve(layout.types().size());
  for (const BufferType& type : layout.types()) buffers_.emplace_back(type, pages_);
  if (!buffers_.empty() && first().type().element == ElementType::rgba8) picture_ = Image(first());
}

BufferSet::BufferSet(const Image& picture)
    : buffers_{picture.buffer()},
      picture_(picture),
      data_(picture.data()),
      bytes_(picture.size().bytes()),
      id_(picture.id()) {}

}  // namespace warpglass
