#include "core/analysis/accesses/inspect.hpp"

#include <ranges>

#include <algorithm>

#include "core/analysis/accesses/array_reads.hpp"
#include "core/analysis/accesses/warp_log.hpp"
#include "core/analysis/requests.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

// Also lists every sector that the warp touches, however long it runs.
class SectorLog final : public WarpLog {
 public:
  explicit SectorLog(unsigned warp) : WarpLog(warp, 4096), warp_(warp) {}

  [[nodiscard]] std::size_t distinct(Space space) {
    auto& sectors = sectors_[space == Space::input ? 0 : 1];
    std::ranges::sort(sectors);
    return static_cast<std::size_t>(std::ranges::unique(sectors).begin() - sectors.begin());
  }

 private:
  void access(const WarpState& warp, const Instruction& by, const Access& access) override {
    WarpLog::access(warp, by, access);
    if (warp.index != warp_ ||
        access.region->space != (access.use == Use::read ? Space::input : Space::output))
      return;
    auto& sectors = sectors_[access.use == Use::read ? 0 : 1];
    for_lanes(access.lanes, [&](unsigned lane) {
      const std::int64_t sector = (std::int64_t{access.region->id} << 40U) + (access.offset(lane) >> 5U);
      if (sectors.empty() || sectors.back() != sector) sectors.push_back(sector);
    });
  }

  unsigned warp_;
  std::array<std::vector<std::int64_t>, 2> sectors_;
};

// Each instruction once. In a loop, the time round in which the lane came to the pixel.
std::vector<Request> requests_of(const WarpLog& log, unsigned lane, const Target& target,
                                 std::int64_t pixel_offset) {
  std::size_t time = 0;
  std::size_t repeats = 1;
  for (const WarpLog::Stream& stream : log.streams) {
    if (!target.matches(stream.form.space, stream.region, stream.form.use)) continue;
    for (std::size_t i = 0; i < stream.kept.size(); ++i) {
      const std::int64_t offset = stream.kept[i][lane];
      if (offset > pixel_offset || offset + stream.form.bytes <= pixel_offset) continue;
      time = i;
      repeats = stream.form.repeats;
    }
  }
  std::vector<Request> requests;
  requests.reserve(log.streams.size());
  for (const WarpLog::Stream& stream : log.streams)
    requests.push_back(stream.request(stream.form.repeats == repeats ? time : 0));
  return requests;
}

// An unrolled loop is many instructions on one line, of which one is shown, with the count of all. It is the
// one that touches the pixel, or else the costliest.
std::vector<Request> one_for_each_line(std::vector<Request> requests, unsigned lane, Space space,
                                       std::int64_t pixel_offset) {
  const auto rank = [&](const Request& request) {
    const std::int64_t offset = request.offsets[lane];
    return std::tuple(
        request.space == space && offset <= pixel_offset && offset + request.bytes > pixel_offset,
        offset != Request::idle,
        request.space == Space::shared ? conflict_ways(request) : std::ssize(sectors_of(request)));
  };
  const auto place = [](const Request& request) {
    return std::tie(request.line, request.buffer, request.use, request.bytes);
  };
  std::vector<Request> shown;
  for (Request& request : requests) {
    const auto like = std::ranges::find(shown, place(request), place);
    if (like == shown.end()) {
      shown.push_back(std::move(request));
      continue;
    }
    if (rank(request) > rank(*like)) like->offsets = request.offsets;
    like->repeats += request.repeats;
  }
  return shown;
}

}  // namespace

std::optional<Inspection> inspect_pixel(Workspace& workspace, const Survey& survey, PixelAt pixel,
                                        const std::stop_token& stop) {
  const Plan& plan = workspace.plan();
  const Layout& layout = survey.layout;
  Inspection found{.pixel = pixel, .by_reading = plan.operation->is_traced_by_reading()};
  const Size size = found.by_reading ? plan.size : plan.output_size;
  if (pixel.x < 0 || pixel.y < 0 || pixel.x >= size.width || pixel.y >= size.height) {
    fail(Cause::bad_request, "Pixel {},{} is outside the {} of {}.", pixel.x, pixel.y,
         found.by_reading ? "input" : "output", size_text(size));
  }
  const auto first = std::ranges::find_if(layout.launches, [&](const LaidOutLaunch& launch) {
    return found.by_reading ? launch.layer > 0 : launch.layer == 0;
  });
  if (first == layout.launches.end()) return found;
  const Owner owner = layout.owner(static_cast<std::size_t>(first - layout.launches.begin()), pixel);
  if (!owner.exists()) return found;

  found.launch_index = layout.launch_of(owner.block());
  found.launch = layout.launches[found.launch_index];
  const std::size_t block = owner.block() - found.launch.first_block;
  found.block_index = index_in(found.launch.grid, block);
  const Target& target = *survey.targets[found.launch_index];
  const auto index = static_cast<std::uint32_t>(pixel.y * size.width + pixel.x);
  workspace.open(found.launch_index, stop, [&](OpenLaunch& open) {
    PixelLog pixels(target);
    const std::vector<PixelAccess>& accesses = pixels.record(open, block);
    const auto access = std::ranges::find_if(std::views::reverse(accesses), [&](const PixelAccess& one) {
      return index - one.pixel < one.length;
    });
    if (access == accesses.rend()) return;
    found.found = true;
    found.thread_index = index_in(found.launch.block, access->thread);
    found.warp = access->thread / warp_size;
    found.lane = access->thread % warp_size;
    describe_block(found, accesses, pixels.touched_global_memory(), size, plan.operation->transposes);

    SectorLog sectors(found.warp);
    open.run_block(block, sectors);
    const std::int64_t offset = std::int64_t{index} * target.pixel_bytes;
    found.requests =
        one_for_each_line(requests_of(sectors, found.lane, target, offset), found.lane, target.space, offset);
    found.sectors_read = sectors.distinct(Space::input);
    found.sectors_written = sectors.distinct(Space::output);
    if (plan.operation->takes_arrays()) found.reads = array_reads(plan, open, block, access->thread);
  });
  return found.found ? std::optional(found) : std::nullopt;
}

}  // namespace warpglass
