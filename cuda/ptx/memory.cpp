#include "cuda/ptx/memory.hpp"

#include <algorithm>
#include <utility>

#include "cuda/ptx/types.hpp"

namespace warpglass::ptx {
namespace {

// An int index times four bytes cannot leave the wide margin. There are addresses for a thousand of those.
constexpr std::uint64_t wide_margin = std::uint64_t{8} << 30U;
constexpr std::uint64_t narrow_margin = 1U << 20U;
constexpr unsigned segments_with_wide_margin = 1000;
constexpr std::size_t heap_bytes = 8U << 20U;  // as CUDA's by default

std::uint64_t start_of(const std::unique_ptr<Segment>& segment) { return segment->address - segment->margin; }

}  // namespace

// After the last segment while there is room, and then in the first gap that is large enough.
std::uint64_t Memory::free_address(std::size_t bytes, std::uint64_t margin) const {
  const auto behind = [&](std::uint64_t end) {
    return rounded_up(std::max(end, first_address), narrow_margin) + margin;
  };
  const auto after = std::ranges::lower_bound(segments_, 5 * first_address, {}, start_of);
  std::uint64_t address = behind(after != segments_.begin() ? (*(after - 1))->end() : 0);
  if (is_device_address(address + bytes + margin)) return address;
  address = behind(0);
  for (const auto& segment : segments_) {
    if (address + bytes + margin <= start_of(segment)) break;
    address = behind(segment->end());
  }
  return address;
}

Segment& Memory::add(Region region, void* data, std::uint64_t address) {
  auto segment = std::make_unique<Segment>();
  static_cast<Region&>(*segment) = std::move(region);
  segment->id = next_id_++;
  segment->data = static_cast<std::byte*>(data);
  segment->address = address;
  if (address == 0) {
    segment->margin = segments_.size() < segments_with_wide_margin ? wide_margin : narrow_margin;
    segment->address = free_address(segment->bytes, segment->margin);
  }
  return **segments_.insert(std::ranges::upper_bound(segments_, start_of(segment), {}, start_of),
                            std::move(segment));
}

Segment& Memory::map(Space space, std::string name, void* data, std::size_t bytes, std::uint64_t address) {
  return add({space, std::move(name), bytes}, data, address);
}

Segment* Memory::allocate(Space space, std::string name, std::size_t bytes) {
  if (bytes > capacity - bytes_in_use_) return nullptr;
  PageBuffer pages(bytes + 4);
  Segment& segment = map(space, std::move(name), pages.data(), bytes);
  segment.pages = std::move(pages);
  bytes_in_use_ += bytes;
  return &segment;
}

Segment* Memory::allocate_for_both(std::size_t bytes) {
  if (bytes > capacity - bytes_in_use_) return nullptr;
  // The first and the last page are its margins.
  constexpr std::size_t page = PageBuffer::page_bytes;
  auto [pages, host_view] = PageBuffer::with_two_views(rounded_up(bytes, page) + 2 * page);
  Segment& segment = map(Space::scratch, "", static_cast<std::byte*>(pages.data()) + page, bytes,
                         reinterpret_cast<std::uintptr_t>(host_view.data()) + page);
  segment.margin = page;
  segment.pages = std::move(pages);
  segment.host_view = std::move(host_view);
  bytes_in_use_ += bytes;
  return &segment;
}

void Memory::release(const Segment& segment) {
  if (segment.pages.size() != 0) bytes_in_use_ -= segment.bytes;
  segments_.erase(std::ranges::lower_bound(segments_, segment.address - segment.margin, {}, start_of));
}

void Memory::retire(Segment& segment) {
  constexpr std::size_t most_retired = 200;
  bytes_in_use_ -= segment.bytes;
  segment.freed_bytes = std::exchange(segment.bytes, 0);
  segment.pages = {};
  segment.data = nullptr;
  if (segment.host_view.size() != 0) segment.host_view.revoke();
  retired_.push_back(&segment);
  if (retired_.size() <= most_retired) return;
  release(*retired_.front());
  retired_.pop_front();
}

Segment* Memory::find(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(segments_, address, {}, start_of);
  if (after == segments_.begin()) return nullptr;
  Segment& segment = **(after - 1);
  return address < segment.end() ? &segment : nullptr;
}

std::byte* Memory::bytes_at(std::uint64_t address, std::size_t bytes) const {
  const Segment* segment = find(address);
  if (segment == nullptr || bytes > segment->bytes || address - segment->address > segment->bytes - bytes)
    return nullptr;
  return segment->data + (address - segment->address);
}

void Memory::create_heap() {
  if (heap_ == nullptr) heap_ = allocate(Space::scratch, "", heap_bytes);
}

std::uint64_t Memory::take_from_heap(std::size_t bytes) {
  if (heap_ == nullptr || bytes > heap_bytes) return 0;
  bytes = rounded_up(std::max<std::size_t>(bytes, 1), 16);
  const std::scoped_lock lock(heap_mutex_);
  const std::uint64_t end = heap_->address + heap_bytes;
  // After the last block while there is room, and then in the first gap that is large enough.
  std::uint64_t at =
      heap_blocks_.empty() ? heap_->address : heap_blocks_.rbegin()->first + heap_blocks_.rbegin()->second;
  if (at + bytes > end) {
    at = heap_->address;
    for (const auto& [address, size] : heap_blocks_) {
      if (at + bytes <= address) break;
      at = address + size;
    }
  }
  if (at + bytes > end) return 0;
  heap_blocks_[at] = bytes;
  return at;
}

void Memory::return_to_heap(std::uint64_t address) {
  const std::scoped_lock lock(heap_mutex_);
  heap_blocks_.erase(address);
}

}  // namespace warpglass::ptx
