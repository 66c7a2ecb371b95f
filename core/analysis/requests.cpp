#include "core/analysis/requests.hpp"

#include <algorithm>
#include <bit>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"

namespace warpglass {

std::vector<Sector> sectors_of(const Request& request) {
  std::vector<Sector> sectors;
  sectors.reserve(warp_size);
  for (const std::int64_t offset : request.offsets) {
    if (offset == Request::idle) continue;
    for (std::int64_t at = offset; at < offset + request.bytes; at = (at | (sector_bytes - 1)) + 1) {
      const std::int64_t within = at & (sector_bytes - 1);
      const std::int64_t count = std::min(offset + request.bytes - at, sector_bytes - within);
      const std::int64_t number = (at - within) / sector_bytes;
      auto place = std::ranges::lower_bound(sectors, number, {}, &Sector::number);
      if (place == sectors.end() || place->number != number) place = sectors.insert(place, {number, 0});
      place->used |= static_cast<std::uint32_t>(((std::uint64_t{1} << count) - 1) << within);
    }
  }
  return sectors;
}

int bytes_used(const std::vector<Sector>& sectors) {
  int bytes = 0;
  for (const Sector& sector : sectors) bytes += std::popcount(sector.used);
  return bytes;
}

int bank_of(std::int64_t offset) { return static_cast<int>(offset >> 2U & (bank_count - 1)); }

std::array<int, warp_size> bank_turns(const Request& request) {
  const unsigned group =
      warp_size / static_cast<unsigned>(request.bytes >= 16 ? 4 : std::max(request.bytes / 4, 1));
  std::array<int, warp_size> turns{};
  std::array<int, bank_count> queued{};
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    if (lane % group == 0) queued = {};
    const std::int64_t offset = request.offsets[lane];
    turns[lane] = -1;
    if (offset == Request::idle) continue;
    for (unsigned other = lane - lane % group; other < lane; ++other) {
      if (request.offsets[other] >> 2U == offset >> 2U) turns[lane] = turns[other];
    }
    if (turns[lane] < 0) turns[lane] = queued[static_cast<std::size_t>(bank_of(offset))]++;
  }
  return turns;
}

int conflict_ways(const Request& request) { return std::max(1, std::ranges::max(bank_turns(request)) + 1); }

std::string cost_text(const Request& request) {
  if (request.space == Space::shared) {
    const int ways = conflict_ways(request);
    return ways == 1 ? "no bank conflict" : fmt::format("{}-way bank conflict", ways);
  }
  const std::vector<Sector> sectors = sectors_of(request);
  const auto count = static_cast<double>(sectors.size());
  return fmt::format("{}, {} used", counted(count, "sector"),
                     percent_text(bytes_used(sectors) / (count * sector_bytes)));
}

const char* use_name(Use use) { return std::array{"read", "write", "atomic"}[static_cast<std::size_t>(use)]; }

}  // namespace warpglass
