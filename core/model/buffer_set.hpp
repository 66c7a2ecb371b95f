// A job's inputs share one block of memory, and so do its outputs. A back end then allocates, copies and
// guards two blocks, however many buffers an operation has.
#pragma once

#include "core/model/image.hpp"

namespace warpglass {

class BufferLayout {
 public:
  BufferLayout() = default;
  // Each starts on a 256-byte boundary, as it would if cudaMalloc gave it. With `apart`, each also has
  // its own size free on the side of a neighbour, so that a stray index does not land in that.
  explicit BufferLayout(std::vector<BufferType> types, bool apart = false);

  [[nodiscard]] const std::vector<BufferType>& types() const { return types_; }
  // Whole words, and at least one, so that no back end has to allocate or copy nothing.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] std::size_t words() const { return bytes_ / sizeof(std::uint32_t); }

 private:
  std::vector<BufferType> types_;
  std::size_t bytes_ = sizeof(std::uint32_t);
};

// Copies share the bytes and the identity.
class BufferSet {
 public:
  BufferSet() = default;
  BufferSet(const BufferLayout& layout, PageBuffer pages);
  // The picture alone, which is not copied.
  explicit BufferSet(const Image& picture);

  explicit operator bool() const { return id_ != 0; }
  [[nodiscard]] std::uint64_t id() const { return id_; }
  [[nodiscard]] const void* data() const { return data_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] const std::vector<Buffer>& buffers() const { return buffers_; }
  [[nodiscard]] const Buffer& first() const { return buffers_.at(0); }
  // The first buffer, if it holds pixels; otherwise empty.
  [[nodiscard]] const Image& picture() const { return picture_; }
  bool operator==(const BufferSet& other) const { return id_ == other.id_; }

 private:
  std::shared_ptr<const PageBuffer> pages_;
  std::vector<Buffer> buffers_;
  Image picture_;
  const void* data_ = nullptr;
  std::size_t bytes_ = 0;
  std::uint64_t id_ = 0;
};

}  // namespace warpglass
