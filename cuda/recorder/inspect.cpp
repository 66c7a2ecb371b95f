#include "cuda/recorder/inspect.hpp"

#include <ranges>

#include <algorithm>

#include "core/base/text.hpp"
#include "cuda/recorder/warp_log.hpp"

namespace warpglass::emulator {
namespace {

// Also lists every sector that the warp touches, however long it runs.
class SectorLog final : public WarpLog {
 public:
  explicit SectorLog(Workspace& workspace) : WarpLog(workspace, 4096) {}

  [[nodiscard]] std::size_t distinct(Space space) {
    auto& sectors = sectors_[space == Space::input ? 0 : 1];
    std::ranges::sort(sectors);
    return static_cast<std::size_t>(std::ranges::unique(sectors).begin() - sectors.begin());
  }

 private:
  void touch(const Place& place, int bytes, Use use) override {
    WarpLog::touch(place, bytes, use);
    if (ignored() || place.space != (use == Use::read ? Space::input : Space::output)) return;
    auto& sectors = sectors_[use == Use::read ? 0 : 1];
    for (std::int64_t sector = place.offset >> 5U; sector <= (place.offset + bytes - 1) >> 5U; ++sector) {
      if (sectors.empty() || sectors.back() != sector) sectors.push_back(sector);
    }
  }

  std::array<std::vector<std::int64_t>, 2> sectors_;
};

// Each place in the code once. In a loop, the time round in which the lane came to the pixel.
std::vector<Request> requests_of(const WarpLog::Warp& warp, unsigned lane, const Target& target,
                                 std::int64_t pixel_offset) {
  std::size_t time = 0;
  std::size_t repeats = 1;
  for (const WarpLog::Stream& stream : warp.streams) {
    if (stream.buffer != target.buffer) continue;
    for (std::size_t i = 0; i < stream.kept.size(); ++i) {
      const std::int64_t offset = stream.kept[i][lane];
      if (offset > pixel_offset || offset + stream.form.bytes <= pixel_offset) continue;
      time = i;
      repeats = std::ranges::max(stream.visits);
    }
  }
  std::vector<Request> requests;
  requests.reserve(warp.streams.size());
  for (const WarpLog::Stream& stream : warp.streams)
    requests.push_back(stream.request(std::ranges::max(stream.visits) == repeats ? time : 0));
  return requests;
}

}  // namespace

std::optional<Inspection> inspect_pixel(Workspace& workspace, const Survey& survey, PixelAt pixel,
                                        const std::stop_token& stop) {
  const Plan& plan = workspace.plan();
  const Layout& layout = survey.layout;
  Inspection found{.pixel = pixel, .by_reading = plan.operation->yields_totals()};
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
  workspace.open(found.launch_index, stop, [&](OpenLaunch open) {
    PixelLog pixels(workspace, target);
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

    SectorLog sectors(workspace);
    found.requests = requests_of(sectors.record(open, block, found.warp)[found.warp], found.lane, target,
                                 std::int64_t{index} * target.pixel_bytes);
    found.sectors_read = sectors.distinct(Space::input);
    found.sectors_written = sectors.distinct(Space::output);
  });
  return found.found ? std::optional(found) : std::nullopt;
}

}  // namespace warpglass::emulator
