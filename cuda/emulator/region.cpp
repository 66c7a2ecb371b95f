#include "cuda/emulator/region.hpp"

#include "cuda/dialect/emulator_hooks.hpp"

namespace warpglass::emulator {
namespace {

constexpr std::size_t shared_margin = 16U << 20U;

}  // namespace

Region::Region(Space space, const char* name, std::size_t bytes, std::size_t margin)
    : space_(space), name_(name), bytes_(bytes), margin_(margin) {
  // Where address space is rationed, narrower margins will do.
  for (; margin_ >= shared_margin; margin_ /= 2) {
    pages_ = PageBuffer::reserve(bytes + 2 * margin_);
    if (pages_.size() == 0) continue;
    prefer_huge_pages(data(), bytes);
    return;
  }
  throw std::bad_alloc();
}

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
