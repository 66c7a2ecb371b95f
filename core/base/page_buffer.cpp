#include "core/base/page_buffer.hpp"

#include <sys/mman.h>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"

namespace warpglass {

PageBuffer::PageBuffer(std::size_t bytes) {
  if (bytes == 0) return;
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) {
    fail(Cause::out_of_memory, "This computer has no memory left for another {}. Try a smaller picture.",
         bytes_text(bytes));
  }
  prefer_huge_pages(pages, bytes);
  pages_ = {pages, Unmap{bytes}};
}

PageBuffer PageBuffer::reserve(std::size_t bytes) {
  PageBuffer buffer;
  void* pages =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return buffer;
  madvise(pages, bytes, MADV_NOHUGEPAGE);
  buffer.pages_ = {pages, Unmap{bytes}};
  return buffer;
}

void prefer_huge_pages(void* pages, std::size_t bytes) { madvise(pages, bytes, MADV_HUGEPAGE); }

bool is_mapped(std::uintptr_t address) {
  unsigned char resident = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): only the system looks at it
  return mincore(reinterpret_cast<void*>(address & ~std::uintptr_t{4095}), 1, &resident) == 0 ||
         errno != ENOMEM;
}

void PageBuffer::Unmap::operator()(void* pages) const { munmap(pages, bytes); }

}  // namespace warpglass
