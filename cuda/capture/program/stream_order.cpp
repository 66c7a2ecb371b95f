#include "cuda/capture/program/stream_order.hpp"

#include <algorithm>

namespace warpglass::capture {

void ByteRanges::add(std::size_t begin, std::size_t end) {
  constexpr std::size_t most_ranges = 4096;
  auto after = ends_.upper_bound(begin);
  auto own = after != ends_.begin() && std::prev(after)->second >= begin ? std::prev(after) : ends_.end();
  if (own == ends_.end() && ends_.size() >= most_ranges) return;
  if (own == ends_.end()) own = ends_.emplace_hint(after, begin, end);
  own->second = std::max(own->second, end);
  for (; after != ends_.end() && after->first <= own->second; after = ends_.erase(after))
    own->second = std::max(own->second, after->second);
}

bool ByteRanges::overlaps(std::size_t begin, std::size_t end) const {
  const auto after = ends_.lower_bound(end);
  return after != ends_.begin() && std::prev(after)->second > begin;
}

bool ByteRanges::overlaps(const ByteRanges& other) const {
  return std::ranges::any_of(other.ends_,
                             [this](const auto& range) { return this->overlaps(range.first, range.second); });
}

void Footprints::access(const WarpState& /*warp*/, const Instruction& /*by*/, const Access& access) {
  if (access.outside || !is_global(access.region->space)) return;
  auto& [region, uses] = regions[access.region->id];
  region = access.region;
  ByteRanges& bytes = uses[static_cast<std::size_t>(access.use)];
  auto begin = static_cast<std::size_t>(access.offset(first_lane(access.lanes)));
  std::size_t end = begin;
  for_lanes(access.lanes, [&](unsigned lane) {
    const auto at = static_cast<std::size_t>(access.offset(lane));
    if (at < begin || at > end) bytes.add(std::exchange(begin, at), std::exchange(end, at));
    end = std::max(end, at + access.bytes);
  });
  bytes.add(begin, end);
}

void StreamOrder::order(Timeline earlier, Timeline later) {
  const auto known = clocks_.find(earlier);
  if (known == clocks_.end() || earlier == later) return;
  Clock& clock = clocks_[later];
  for (const auto& [stream, time] : known->second) clock[stream] = std::max(clock[stream], time);
  if (later != host_timeline) return;
  for (auto& [region, touches] : pending_)
    std::erase_if(touches, [&](const Touch& each) { return is_known_to(host_timeline, each); });
  std::erase_if(pending_, [](const auto& each) { return each.second.empty(); });
  // A program may make any number of streams, one after another.
  if (pending_.empty()) clocks_.clear();
}

bool StreamOrder::is_known_to(Timeline timeline, const Touch& touch) {
  const Clock& clock = clocks_[timeline];
  const auto known = clock.find(touch.stream);
  return known != clock.end() && known->second >= touch.time;
}

std::optional<StreamOrder::Touch> StreamOrder::touch(unsigned region, Touch made) {
  constexpr std::size_t most_pending = 64;
  std::vector<Touch>& touches = pending_[region];
  const auto other = std::ranges::find_if(touches, [&](const Touch& each) {
    return (each.use != made.use || made.use == Use::write) && !is_known_to(stream_, each) &&
           each.bytes.overlaps(made.bytes);
  });
  std::optional<Touch> found = other != touches.end() ? std::optional(*other) : std::nullopt;
  made.stream = stream_;
  made.time = clocks_[stream_][stream_] = ++time_;
  std::erase_if(touches, [&](const Touch& each) {
    return each.stream == made.stream && each.use == made.use && each.bytes.ends() == made.bytes.ends();
  });
  if (touches.size() == most_pending) touches.erase(touches.begin());
  touches.push_back(std::move(made));
  return found;
}

std::span<const StreamOrder::Touch> StreamOrder::pending(unsigned region) const {
  const auto found = pending_.find(region);
  return found != pending_.end() ? found->second : std::span<const Touch>{};
}

}  // namespace warpglass::capture
