#include "cuda/recorder/flaw_finder.hpp"

#include <algorithm>

#include "cuda/dialect/emulator_hooks.hpp"

namespace warpglass::emulator {

FlawFinder::FlawFinder(Workspace& workspace, bool trust_fences)
    : workspace_(&workspace), trust_fences_(trust_fences) {}

void FlawFinder::begin_launch(const Launch& launch) {
  launch_ = launch;
  shared_arrays_.clear();
  static_shared_bytes = 0;
  races_.emplace(static_cast<unsigned>(launch.block.count()), trust_fences_);
  // Room for one block to do the whole picture, or each of its threads a wide stencil.
  const Plan& plan = workspace_->plan();
  const double side =
      plan.operation->reach != nullptr ? 2 * plan.operation->reach(plan.work(nullptr, nullptr)) + 1 : 1;
  steps_allowed_ =
      2e7 + 60 * static_cast<double>(plan.size.pixels()) + 40 * launch.block.count() * side * side;
}

void FlawFinder::watch(OpenLaunch open, std::size_t block, bool closely) {
  host_stack_ = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  closely_ = closely;
  block_ = static_cast<std::uint32_t>(block);
  ++blocks_watched_;
  threads_.assign(static_cast<std::size_t>(launch_.block.count()), {});
  running_ = 0;
  barriers_.clear();
  deadline_ = steps + steps_allowed_;
  open.run_block(block, *this);
  end_block();
}

FlawFinder::Thread& FlawFinder::current() {
  if (const unsigned number = thread_number(); number != running_) {
    settle_pending_writes();
    running_ = number;
  }
  return threads_[running_];
}

Tally& FlawFinder::note(Flaw flaw, int line, const Place& place, Use use, int other_line) {
  auto tally = std::ranges::find_if(tallies, [&](const Tally& each) {
    return each.flaw == flaw && each.line == line && each.use == use && each.place.buffer == place.buffer;
  });
  if (tally == tallies.end()) {
    tally = tallies.insert(tally, {flaw, line, place, use, other_line, index_in(launch_.grid, block_),
                                   index_in(launch_.block, running_), launch_});
  }
  if (tally->last_block.size() < threads_.size()) tally->last_block.resize(threads_.size());
  if (std::exchange(tally->last_block[running_], blocks_watched_) != blocks_watched_) ++tally->threads;
  return *tally;
}

void FlawFinder::end_with(Flaw flaw, Use use) {
  note(flaw, warpglass_site.line, {}, use);
  throw Ended{};
}

void FlawFinder::mark(Tally& tally, const Place& place) const {
  constexpr std::size_t most_pixels = 1U << 20U;
  const Plan& plan = workspace_->plan();
  const bool output = place.space == Space::output;
  if ((!output && place.space != Space::input) || tally.pixels.size() >= most_pixels) return;
  const std::int64_t width = (output ? plan.output_size : plan.size).width;
  const std::int64_t pixel =
      place.offset / static_cast<std::int64_t>(output ? plan.variant->output_pixel_bytes : 4);
  const std::int64_t x = (pixel % width + width) % width;
  tally.pixels.push_back({static_cast<int>(x), static_cast<int>((pixel - x) / width)});
}

void FlawFinder::basic_block() {
  ++current().steps;
  if (++steps > deadline_) end_with(Flaw::endless, Use::read);
  if (warpglass_site.double_line != 0 && closely_) note(Flaw::double_precision, warpglass_site.double_line);
}

void FlawFinder::check_unknown(std::uintptr_t address, Use use) {
  const BufferSet& host = workspace_->plan().inputs;
  if (address - reinterpret_cast<std::uintptr_t>(host.data()) < host.bytes())
    end_with(Flaw::host_memory, use);
  if (address - host_stack_ < 1U << 20U) end_with(Flaw::host_memory, use);
  const std::uintptr_t page = address >> 12U;
  std::uintptr_t& known = mapped_pages_[page % mapped_pages_.size()];
  if (known == page && page != 0) return;
  if (!is_mapped(address)) end_with(Flaw::wild_address, use);
  known = page;
}

void FlawFinder::misaligned(std::uintptr_t address, Use use) {
  current();
  check_unknown(address, use);
  end_with(Flaw::misaligned, use);
}

void FlawFinder::access(std::uintptr_t address, std::size_t bytes, Use use) {
  Thread& thread = current();
  const Place place = workspace_->locate(address, use);
  if (place.name == nullptr) {
    check_unknown(address, use);
    return;
  }
  if (!closely_) return;
  ++steps;
  if (place.space == Space::shared) count_shared_array(place);
  if (place.offset < 0 || static_cast<std::size_t>(place.offset) + bytes > place.size) {
    Tally& tally =
        note(place.offset < 0 ? Flaw::before_start : Flaw::past_end, warpglass_site.line, place, use);
    mark(tally, place);
    tally.overshoot = std::max(tally.overshoot, place.offset - static_cast<std::int64_t>(place.size));
    thread.suspect = &tally;
    return;
  }
  check_race(place, address, static_cast<int>(bytes), use);
  if (place.space != Space::output || use == Use::read) return;
  thread.write_line = warpglass_site.line;
  if (write_line == 0) write_line = warpglass_site.line;
  if (thread.suspect != nullptr) mark(*thread.suspect, place);
}

void FlawFinder::count_shared_array(const Place& place) {
  if (std::ranges::find(shared_arrays_, place.buffer) != shared_arrays_.end()) return;
  shared_arrays_.push_back(place.buffer);
  if (place.name != shared_regions().front().name()) static_shared_bytes += place.size;
}

void FlawFinder::check_race(const Place& place, std::uintptr_t address, int bytes, Use use) {
  Thread& thread = threads_[running_];
  Visitor visitor{block_ * static_cast<std::uint32_t>(threads_.size()) + running_ + 1, warpglass_site.line,
                  static_cast<std::uint16_t>(thread.barriers), thread.warp_barriers};
  const auto conflict = races_->visit(place, bytes, use, visitor);
  if (!conflict) return;
  if (use == Use::read) {
    thread.suspect = &note(Flaw::read_against_write, warpglass_site.line, place, use, conflict->earlier.line);
    return;
  }
  constexpr std::size_t most_pending_writes = 1U << 16U;
  if (pending_writes_.size() == most_pending_writes) return;
  const auto* memory = reinterpret_cast<const std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
  PendingWrite& write = pending_writes_.emplace_back(
      PendingWrite{place, memory, std::min(bytes, 16), {}, warpglass_site.line, *conflict});
  std::copy_n(write.address, write.bytes, write.before.begin());
}

// A hook comes before its store, sometimes long before. Once the thread has stopped, they have all been made.
void FlawFinder::settle_pending_writes() {
  for (const PendingWrite& write : pending_writes_) {
    Flaw flaw = write.conflict.earlier_wrote ? Flaw::write_against_write : Flaw::read_against_write;
    if (std::equal(write.address, write.address + write.bytes, write.before.begin())) {
      if (!write.conflict.earlier_wrote) continue;
      flaw = Flaw::repeated_write;
    }
    Tally& tally = note(flaw, write.line, write.place, Use::write, write.conflict.earlier.line);
    mark(tally, write.place);
    if (flaw != Flaw::repeated_write) threads_[running_].suspect = &tally;
  }
  pending_writes_.clear();
}

void FlawFinder::barrier() {
  Thread& thread = current();
  settle_pending_writes();
  steps += 24;  // for the fiber
  if (thread.barriers == barriers_.size()) barriers_.push_back(warpglass_site);
  if (const Site first = barriers_[thread.barriers++]; first.id != warpglass_site.id && closely_) {
    // The earlier one is the one in the branch.
    thread.suspect = &note(Flaw::different_barriers, std::min(first.line, warpglass_site.line), {}, Use::read,
                           std::max(first.line, warpglass_site.line));
  }
  thread.barrier_line = warpglass_site.line;
  thread.write_line = 0;
}

void FlawFinder::warp_barrier() {
  ++current().warp_barriers;
  settle_pending_writes();
  steps += 24;
}

// Returning before a barrier is allowed. Going round it, and on to write the output, is not.
void FlawFinder::end_block() {
  settle_pending_writes();
  const bool already_reported =
      std::ranges::find(tallies, Flaw::different_barriers, &Tally::flaw) != tallies.end();
  for (running_ = 0; running_ < threads_.size(); ++running_) {
    const Thread& thread = threads_[running_];
    most_steps_in_thread = std::max<double>(most_steps_in_thread, thread.steps);
    if (thread.barriers >= barriers_.size() || already_reported) continue;
    const int missed = barriers_[thread.barriers].line;
    if (missed > thread.barrier_line && thread.write_line > missed) note(Flaw::skipped_barrier, missed);
  }
}

}  // namespace warpglass::emulator
