#include "cuda/emulator/region.hpp"

#include <sys/mman.h>

#include "cuda/dialect/emulator_hooks.hpp"

namespace warpglass::emulator {
namespace {

constexpr std::size_t shared_margin = 16U << 20U;

std::byte* reserve(std::size_t bytes) {
  void* pages =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  madvise(pages, bytes, MADV_NOHUGEPAGE);
  return static_cast<std::byte*>(pages);
}

}  // namespace

Region::Region(Space space, const char* name, std::size_t bytes, std::size_t margin)
    : space_(space),
      name_(name),
      bytes_(bytes),
      margin_(margin),
      pages_(reserve(bytes + 2 * margin), Unmap{bytes + 2 * margin}) {}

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
