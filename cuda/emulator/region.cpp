#include "cuda/emulator/region.hpp"

#include <sys/mman.h>

#include "cuda/dialect/emulator_hooks.hpp"

namespace warpglass::emulator {
namespace {

constexpr std::size_t shared_margin = 16U << 20U;

}  // namespace

Region::Region(Space space, const char* name, std::size_t bytes, std::size_t margin)
    : space_(space), name_(name), bytes_(bytes), margin_(margin) {
  // Where address space is rationed, narrower margins will do.
  for (; margin_ >= shared_margin; margin_ /= 2) {
    const std::size_t all = bytes + 2 * margin_;
    void* pages =
        mmap(nullptr, all, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) continue;
    pages_ = {static_cast<std::byte*>(pages), Unmap{all}};
    madvise(pages, all, MADV_NOHUGEPAGE);
    madvise(data(), bytes, MADV_HUGEPAGE);
    return;
  }
  throw std::bad_alloc();
}

void Region::Unmap::operator()(std::byte* pages) const { munmap(pages, bytes); }

std::deque<Region>& shared_regions() {
  thread_local std::deque<Region> regions;
  // Its size is the launch's, and lies within the margin.
  if (regions.empty()) regions.emplace_back(Space::shared, "dynamic shared memory", 0, shared_margin);
  return regions;
}

void* dynamic_shared_memory() {
  thread_local void* const memory = shared_regions().front().data();
  return memory;
}

void* declare_shared_memory(const char* name, std::size_t bytes) {
  return shared_regions().emplace_back(Space::shared, name, bytes, shared_margin).data();
}

}  // namespace warpglass::emulator
