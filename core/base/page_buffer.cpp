#include "core/base/page_buffer.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <new>
#include <tuple>
#include <utility>
#include <vector>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

struct Spares {
  std::mutex mutex;
  std::vector<std::pair<void*, std::size_t>> pages;  // the oldest first
  int frame_reuses = 0;

  [[nodiscard]] bool takes(std::size_t bytes) const {
    return bytes <= (frame_reuses > 0 ? 160U : 16U) << 20U;
  }
  [[nodiscard]] std::size_t most() const { return frame_reuses > 0 ? 6 : 3; }
};

Spares& spares() {
  // Never destroyed, since a buffer may outlive any static object.
  static auto* const all = new Spares;
  return *all;
}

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
    const std::scoped_lock lock(spares().mutex);
    auto& pages = spares().pages;
    if (const auto spare = std::ranges::find(pages, bytes, &std::pair<void*, std::size_t>::second);
        spare != pages.end()) {
      buffer.pages_ = {spare->first, Unmap{bytes, true}};
      pages.erase(spare);
    }
  }
  if (!buffer.pages_) buffer = PageBuffer(bytes);
  buffer.pages_.get_deleter().reusable = true;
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

std::pair<PageBuffer, PageBuffer> PageBuffer::with_two_views(std::size_t bytes) {
  std::pair<PageBuffer, PageBuffer> views;
  void* first =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (first == MAP_FAILED) throw std::bad_alloc();
  views.first.pages_ = {first, Unmap{bytes, false}};
  void* second = mremap(first, 0, bytes, MREMAP_MAYMOVE);
  if (second == MAP_FAILED) throw std::bad_alloc();
  views.second.pages_ = {second, Unmap{bytes, false}};
  return views;
}

void PageBuffer::protect(std::size_t offset, std::size_t bytes, Protection protection) const {
  mprotect(static_cast<char*>(data()) + offset, bytes,
           std::array{PROT_READ | PROT_WRITE, PROT_READ, PROT_NONE}[static_cast<std::size_t>(protection)]);
}

void PageBuffer::revoke() const {
  if (mmap(data(), size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0) ==
      MAP_FAILED)
    throw std::bad_alloc();
}

FrameReuse::FrameReuse() {
  const std::scoped_lock lock(spares().mutex);
  ++spares().frame_reuses;
}

FrameReuse::~FrameReuse() {
  const std::scoped_lock lock(spares().mutex);
  if (--spares().frame_reuses > 0) return;
  for (const auto& [pages, bytes] : std::exchange(spares().pages, {})) munmap(pages, bytes);
}

std::size_t heap_block_bytes(void* start) { return malloc_usable_size(start); }

void trim_heap() { malloc_trim(0); }

std::size_t physical_memory_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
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
  if (const std::scoped_lock lock(spares().mutex); reusable && spares().takes(bytes)) {
    auto& kept = spares().pages;
    kept.emplace_back(pages, bytes);
    if (kept.size() <= spares().most()) return;
    std::tie(pages, length) = kept.front();
    kept.erase(kept.begin());
  }
  munmap(pages, length);
}

}  // namespace warpglass
