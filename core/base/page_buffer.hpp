#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace warpglass {

// Zeroed whole pages, straight from the system. malloc would keep freed 4K pictures in its arenas,
// and CUDA can pin only memory that shares no page with anything else.
class PageBuffer {
 public:
  PageBuffer() = default;
  explicit PageBuffer(std::size_t bytes);
  // With any content. Fresh pages cost more than a frame's pixels do, so a few buffers of this kind are
  // reused.
  static PageBuffer to_overwrite(std::size_t bytes);
  // Address space, of which only the pages that are touched take memory. Empty if there is not so much.
  static PageBuffer reserve(std::size_t bytes);

  // The same pages at two addresses, so that one view can be protected while the other is used.
  static std::pair<PageBuffer, PageBuffer> with_two_views(std::size_t bytes);

  enum class Protection : std::uint8_t { none, no_writing, no_access };
  // Both are multiples of page_bytes.
  void protect(std::size_t offset, std::size_t bytes, Protection protection) const;
  // Frees the memory and keeps the addresses, so that any later use of them faults.
  void revoke() const;

  static constexpr std::size_t page_bytes = 4096;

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

// While one exists, PageBuffer::to_overwrite also reuses large buffers, and keeps more of them. That is worth
// the memory only where frame follows frame.
class FrameReuse {
 public:
  FrameReuse();
  FrameReuse(const FrameReuse&) = delete;
  FrameReuse& operator=(const FrameReuse&) = delete;
  ~FrameReuse();
};

// Only a hint. With small pages, the first touch costs more than a pass over the pixels.
void prefer_huge_pages(void* pages, std::size_t bytes);
// Gives the pages that free() has kept back to the system.
void trim_heap();
bool is_mapped(std::uintptr_t address);
// At least what was asked of malloc() or new for the block that starts there.
std::size_t heap_block_bytes(void* start);
std::size_t physical_memory_bytes();

}  // namespace warpglass
