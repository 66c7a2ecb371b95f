#include "core/base/page_buffer.hpp"

#include <sys/mman.h>

#include <mutex>
#include <utility>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

constexpr std::size_t most_reused_bytes = 16U << 20U;

// Pictures are freed and made in turns, so one is enough.
struct {
  std::mutex mutex;
  void* pages = nullptr;
  std::size_t bytes = 0;
} spare;

}  // namespace

PageBuffer::PageBuffer(std::size_t bytes) {
  if (bytes == 0) return;
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) {
    fail(Cause::out_of_memory, "This computer has no memory left for another {}. Try a smaller picture.",
         bytes_text(bytes));
  }
  prefer_huge_pages(pages, bytes);
  pages_ = {pages, Unmap{bytes, false}};
}

PageBuffer PageBuffer::to_overwrite(std::size_t bytes) {
  PageBuffer buffer;
  {
    const std::scoped_lock lock(spare.mutex);
    if (spare.bytes == bytes) buffer.pages_ = {std::exchange(spare.pages, nullptr), Unmap{bytes, true}};
  }
  if (!buffer.pages_) buffer = PageBuffer(bytes);
  buffer.pages_.get_deleter().reusable = bytes <= most_reused_bytes;
  return buffer;
}

PageBuffer PageBuffer::reserve(std::size_t bytes) {
  PageBuffer buffer;
  void* pages =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return buffer;
  madvise(pages, bytes, MADV_NOHUGEPAGE);
  buffer.pages_ = {pages, Unmap{bytes, false}};
  return buffer;
}

void prefer_huge_pages(void* pages, std::size_t bytes) { madvise(pages, bytes, MADV_HUGEPAGE); }

bool is_mapped(std::uintptr_t address) {
  unsigned char resident = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): only the system looks at it
  return mincore(reinterpret_cast<void*>(address & ~std::uintptr_t{4095}), 1, &resident) == 0 ||
         errno != ENOMEM;
}

void PageBuffer::Unmap::operator()(void* pages) const {
  std::size_t length = bytes;
  if (reusable) {
    const std::scoped_lock lock(spare.mutex);
    std::swap(pages, spare.pages);
    std::swap(length, spare.bytes);
  }
  if (pages != nullptr) munmap(pages, length);
}

}  // namespace warpglass
