#include "core/page_buffer.hpp"

#include <sys/mman.h>

#include "core/failure.hpp"
#include "core/text.hpp"

namespace warpglass {

PageBuffer::PageBuffer(std::size_t bytes) {
  if (bytes == 0) return;
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) {
    fail(Cause::out_of_memory, "This computer has no memory left for another {}. Try a smaller picture.",
         bytes_text(bytes));
  }
  // Only a hint: with small pages, the first touch costs more than a pass over the pixels.
  madvise(pages, bytes, MADV_HUGEPAGE);
  pages_ = {pages, Unmap{bytes}};
}

void PageBuffer::Unmap::operator()(void* pages) const { munmap(pages, bytes); }

}  // namespace warpglass
