#include "core/analysis/accesses/warp_log.hpp"

#include <algorithm>

#include "core/analysis/requests.hpp"

namespace warpglass {
namespace {

void put_offsets(const Access& access, std::array<std::int64_t, warp_size>& offsets) {
  for_lanes(access.lanes, [&](unsigned lane) { offsets[lane] = access.offset(lane); });
}

std::string buffer_name(const Region& region) {
  if (!region.name.empty()) return region.name;
  return region.space == Space::shared ? "dynamic shared memory" : "scratch";
}

}  // namespace

// Constant memory, parameters and a thread's own arrays have paths of their own.
bool is_counted(const Access& access, const Instruction& by) {
  return access.region->space <= Space::shared && by.effect != Effect::print && !by.repeats_load;
}

Request request_of(const Access& access) {
  Request request{.use = access.use, .bytes = static_cast<int>(access.bytes)};
  request.offsets.fill(Request::idle);
  put_offsets(access, request.offsets);
  return request;
}

Request WarpLog::Stream::request(std::size_t time) const {
  Request one = form;
  one.offsets = kept[time];
  return one;
}

void WarpLog::access(const WarpState& warp, const Instruction& by, const Access& access) {
  if (warp.index != warp_ || !is_counted(access, by)) return;
  const Region& region = *access.region;
  Stream*& stream = by_instruction_[{&by, &region}];
  if (stream == nullptr) {
    stream = &streams.emplace_back(Stream{{warp.line_of(by),
                                           region.space,
                                           buffer_name(region),
                                           access.use,
                                           static_cast<int>(access.bytes),
                                           {},
                                           0},
                                          region.id});
  }
  // Lanes that miss the region come one by one, and belong to the same request.
  if (std::exchange(stream->last_visit, visits_) != visits_ && ++stream->form.repeats <= requests_kept_)
    stream->kept.emplace_back().fill(Request::idle);
  if (stream->form.repeats <= requests_kept_) put_offsets(access, stream->kept.back());
}

}  // namespace warpglass
