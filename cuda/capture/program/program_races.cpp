// Races between a whole program's streams, and between a stream and the host. The host's accesses are caught
// by protecting the pages that a stream may still be using.
#include <algorithm>

#include "core/base/text.hpp"
#include "cuda/capture/program/program_device.hpp"

namespace warpglass::capture {
namespace {

constexpr std::size_t page = PageBuffer::page_bytes;

std::string touch_text(const StreamOrder::Touch& touch) {
  return fmt::format("{}{} {}", touch.what, on_line(touch.line), touch.use == Use::read ? "reads" : "writes");
}

std::string place_in(const Region& region) {
  return region.name.empty() ? "a place in a buffer" : fmt::format("a place in `{}`", printable(region.name));
}

// Only whole pages, so that every fault is a race. Returns whether there was one.
bool protect_pages(const ptx::Segment& segment, const StreamOrder::Touch& touch) {
  bool any = false;
  for (const auto& [begin, end] : touch.bytes.ends()) {
    const std::size_t first = (begin + page - 1) / page * page;
    const std::size_t last = (end == segment.bytes ? end + page - 1 : end) / page * page;
    if (first >= last) continue;
    segment.host_view.protect(
        page + first, last - first,
        touch.use == Use::read ? PageBuffer::Protection::no_writing : PageBuffer::Protection::no_access);
    any = true;
  }
  return any;
}

void unprotect(const ptx::Segment& segment) {
  segment.host_view.protect(0, segment.host_view.size(), PageBuffer::Protection::none);
}

}  // namespace

void ProgramDevice::touch(const ptx::Segment& segment, StreamOrder::Touch made) {
  const StreamOrder::Touch own{made.what, made.line, made.use};
  const std::optional<StreamOrder::Touch> other = order_.touch(segment.id, std::move(made));
  if (!other) return;
  run_->log.add_finding(
      FindingKind::race, own.line,
      fmt::format(
          "In one stream {} {} that {} in another, and nothing orders the two. Use one stream, or cudaEventRecord in the first and cudaStreamWaitEvent in the second.",
          touch_text(own), place_in(segment), touch_text(*other)));
}

void ProgramDevice::guard_host_memory() {
  for (auto& [id, allocation] : allocations_) {
    const ptx::Segment& segment = *allocation.segment;
    if (std::exchange(allocation.is_guarded, false)) unprotect(segment);
    if (segment.kind == MemoryKind::device || allocation.has_raced) continue;
    // The stricter protection comes last.
    for (const bool reading : {true, false}) {
      for (const StreamOrder::Touch& touch : order_.pending(id)) {
        if ((touch.use == Use::read) == reading && protect_pages(segment, touch))
          allocation.is_guarded = true;
      }
    }
  }
}

bool ProgramDevice::explain_guard(Allocation& allocation, std::size_t offset, int line) {
  const ptx::Segment& segment = *allocation.segment;
  const StreamOrder::Touch* other = nullptr;
  for (const StreamOrder::Touch& touch : order_.pending(segment.id)) {
    if (touch.bytes.overlaps(offset, offset + 1) && (other == nullptr || other->use == Use::read))
      other = &touch;
  }
  unprotect(segment);
  allocation.is_guarded = false;
  allocation.has_raced = true;
  if (other != nullptr)
    run_->log.add_finding(
        FindingKind::race, line,
        fmt::format(
            "The host uses {}{} that {}, and has not waited for that. Call cudaDeviceSynchronize() or cudaStreamSynchronize() first.",
            place_in(segment), on_line(line), touch_text(*other)));
  return true;
}

}  // namespace warpglass::capture
