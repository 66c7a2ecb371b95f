#include "cuda/recorder/races.hpp"

namespace warpglass::emulator {
namespace {

Visitor* slots_of(PageBuffer& pages, const Place& place, bool make) {
  if (make && pages.size() < place.size * sizeof(Visitor)) pages = PageBuffer(place.size * sizeof(Visitor));
  return pages.size() != 0 ? static_cast<Visitor*>(pages.data()) + place.offset : nullptr;
}

}  // namespace

bool RaceDetector::same_warp(Visitor a, Visitor b) const {
  return block_of(a) == block_of(b) &&
         (a.thread - 1) % block_threads_ / warp_size == (b.thread - 1) % block_threads_ / warp_size;
}

bool RaceDetector::unordered(Visitor earlier, Visitor now, bool shared) const {
  if (earlier.thread == 0 || (earlier.atomic && now.atomic)) return false;
  if (earlier.thread == now.thread && !earlier.with_own_warp && !earlier.with_other_warps) return false;
  // Another block had other shared memory.
  if (block_of(earlier) != block_of(now)) return !shared && !trust_fences_;
  if (earlier.barriers != now.barriers) return false;
  return earlier.with_other_warps || !same_warp(earlier, now) || earlier.warp_barriers == now.warp_barriers;
}

void RaceDetector::add_reader(Visitor& slot, Visitor now, bool shared) const {
  if (!unordered(slot, now, shared)) {
    slot = now;
  } else if (slot.thread != now.thread) {
    slot.with_own_warp = true;
    slot.with_other_warps = slot.with_other_warps || !same_warp(slot, now);
  }
}

std::optional<RaceDetector::Conflict> RaceDetector::visit(const Place& place, int bytes, Use use,
                                                          Visitor visitor) {
  if (shadows_.size() <= place.buffer) shadows_.resize(place.buffer + 1);
  Shadow& shadow = shadows_[place.buffer];
  const bool shared = place.space == Space::shared;
  const bool reading = use == Use::read;
  visitor.atomic = use == Use::atomic;
  Visitor* writes = slots_of(shadow.writes, place, !reading);
  // A buffer that is only read, as the input usually is, needs no record of its readers.
  Visitor* reads = slots_of(shadow.reads, place, reading && (shared || writes != nullptr));
  std::optional<Conflict> conflict;
  for (int i = 0; i < bytes && writes != nullptr && !conflict; ++i) {
    if ((i == 0 || writes[i] != writes[i - 1]) && unordered(writes[i], visitor, shared))
      conflict = {writes[i], true};
  }
  for (int i = 0; i < bytes && reads != nullptr; ++i) {
    if (reading) {
      add_reader(reads[i], visitor, shared);
    } else if (!conflict && unordered(reads[i], visitor, shared)) {
      conflict = {reads[i], false};
    }
  }
  if (!reading) std::fill_n(writes, bytes, visitor);
  return conflict;
}

}  // namespace warpglass::emulator
