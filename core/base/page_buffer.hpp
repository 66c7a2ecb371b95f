#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace warpglass {

// Zeroed whole pages, straight from the system. malloc would keep freed 4K pictures in its arenas,
// and CUDA can pin only memory that shares no page with anything else.
class PageBuffer {
 public:
  PageBuffer() = default;
  explicit PageBuffer(std::size_t bytes);
  // With any content. Fresh pages cost more than a frame's pixels do, so a few buffers of this kind are reused.
  static PageBuffer to_overwrite(std::size_t bytes);
  // Address space, of which only the pages that are touched take memory. Empty if there is not so much.
  static PageBuffer reserve(std::size_t bytes);

  [[nodiscard]] void* data() const { return pages_.get(); }
  [[nodiscard]] std::size_t size() const { return pages_ ? pages_.get_deleter().bytes : 0; }

 private:
  struct Unmap {
    std::size_t bytes;
    bool reusable;
    void operator()(void* pages) const;
  };
  std::unique_ptr<void, Unmap> pages_;
};

// Only a hint. With small pages, the first touch costs more than a pass over the pixels.
void prefer_huge_pages(void* pages, std::size_t bytes);
bool is_mapped(std::uintptr_t address);

}  // namespace warpglass
