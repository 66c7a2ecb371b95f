#include "cuda/recorder/warp_log.hpp"

#include <algorithm>
#include <numeric>

#include "core/analysis/requests.hpp"
#include "cuda/dialect/emulator_hooks.hpp"

namespace warpglass::emulator {
namespace {

double sum_of(const WarpLog::LaneCounts& counts) {
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

Cost cost_of(const WarpLog::Stream& stream) {
  const Request& form = stream.form;
  Cost cost;
  Request request = form;
  for (const auto& offsets : stream.kept) {
    request.offsets = offsets;
    if (form.space == Space::shared) {
      ++cost.shared_requests;
      cost.shared_turns += conflict_ways(request);
      continue;
    }
    const std::vector<Sector> sectors = sectors_of(request);
    ++cost.requests;
    (form.use == Use::read ? cost.load_sectors : cost.store_sectors) += static_cast<double>(sectors.size());
    cost.bytes_used += bytes_used(sectors);
  }
  // A long loop's later requests are taken to be like its first.
  cost = cost.times(std::ranges::max(stream.visits) / static_cast<double>(stream.kept.size()));
  if (form.space != Space::shared && form.use == Use::read)
    cost.bytes_read = sum_of(stream.visits) * form.bytes;
  if (form.space != Space::shared && form.use == Use::atomic) cost.atomics = sum_of(stream.visits);
  return cost;
}

}  // namespace

Request WarpLog::Stream::request(std::size_t time) const {
  Request one = form;
  one.offsets = kept[time];
  one.repeats = std::ranges::max(visits);
  return one;
}

const std::vector<WarpLog::Warp>& WarpLog::record(OpenLaunch open, std::size_t block,
                                                  std::optional<unsigned> only) {
  only_ = only;
  latest_ = {};
  warps_ =
      std::vector<Warp>((static_cast<std::size_t>(open.launch->block.count()) + warp_size - 1) / warp_size);
  open.run_block(block, *this);
  return warps_;
}

std::size_t WarpLog::static_shared_bytes() const {
  std::size_t bytes = 0;
  for (const auto& [buffer, size] : shared_arrays_) bytes += size;
  return bytes;
}

bool WarpLog::ignored() const { return only_ && thread_number() / warp_size != *only_; }

void WarpLog::basic_block() {
  if (ignored()) return;
  const unsigned thread = thread_number();
  auto& [site, counts] = warps_[thread / warp_size].basic_blocks[warpglass_site.id];
  site = warpglass_site;
  ++counts[thread % warp_size];
}

void WarpLog::touch(const Place& place, int bytes, Use use) {
  if (ignored()) return;
  const unsigned thread = thread_number();
  // nvcc makes one access of a pixel's .x, .y and .z.
  Latest& latest = latest_[static_cast<std::size_t>(use)];
  if (bytes < 4 && latest.thread == thread && latest.stream->buffer == place.buffer &&
      latest.offset >> 2U == place.offset >> 2U && latest.offset != place.offset) {
    latest.stream->form.bytes = std::max(latest.stream->form.bytes, 4);
    if (latest.kept != nullptr) *latest.kept &= ~std::int64_t{3};
    return;
  }
  Warp& warp = warps_[thread / warp_size];
  Stream*& stream =
      warp.by_site[unsigned{warpglass_site.id} << 16U | place.buffer << 2U | static_cast<unsigned>(use)];
  if (stream == nullptr) {
    stream = &warp.streams.emplace_back(
        Stream{{warpglass_site.line, place.space, place.name, use, bytes}, place.buffer});
    if (place.space == Space::shared && place.name != shared_regions().front().name())
      shared_arrays_[place.buffer] = place.size;
  }
  const std::uint32_t time = stream->visits[thread % warp_size]++;
  if (time == stream->kept.size() && time < requests_kept_) stream->kept.emplace_back().fill(Request::idle);
  latest = {thread, place.offset, stream,
            time < requests_kept_ ? &stream->kept[time][thread % warp_size] : nullptr};
  if (latest.kept != nullptr) *latest.kept = place.offset;
}

Cost cost_of(const std::vector<WarpLog::Warp>& block) {
  Cost cost{.blocks = 1};
  for (const WarpLog::Warp& warp : block) {
    double issued = 0;
    for (const auto& [id, basic_block] : warp.basic_blocks) {
      const auto& [site, counts] = basic_block;
      issued += static_cast<double>(std::ranges::max(counts)) * site.instructions;
      cost.lane_instructions += sum_of(counts) * site.instructions;
      cost.arithmetic += sum_of(counts) * site.arithmetic;
    }
    cost.warp_instructions += issued;
    cost.longest_warp = std::max(cost.longest_warp, issued);
    for (const WarpLog::Stream& stream : warp.streams) cost += cost_of(stream);
  }
  return cost;
}

}  // namespace warpglass::emulator
