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

unsigned lanes_served_together(const Request& request) {
  if (request.bytes <= 4) return warp_size;
  const auto paired = [&](unsigned distance) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const std::int64_t own = request.offsets[lane];
      const std::int64_t other = request.offsets[lane ^ distance];
      if (own != other && own != Request::idle && other != Request::idle) return false;
    }
    return true;
  };
  const unsigned lanes = request.bytes >= 16 ? 8 : 16;
  return request.use == Use::read && (paired(1) || paired(2)) ? 2 * lanes : lanes;
}

std::array<int, warp_size> bank_turns(const Request& request) {
  const unsigned group = lanes_served_together(request);
  std::array<int, warp_size> turns{};
  std::array<int, bank_count> queued{};
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    if (lane % group == 0) queued = {};
    const std::int64_t offset = request.offsets[lane];
    turns[lane] = -1;
    if (offset == Request::idle) continue;
    int& in_bank = queued[static_cast<std::size_t>(bank_of(offset))];
    for (unsigned other = lane - lane % group; in_bank != 0 && other < lane && turns[lane] < 0; ++other) {
      if (request.offsets[other] >> 2U == offset >> 2U) turns[lane] = turns[other];
    }
    if (turns[lane] < 0) turns[lane] = in_bank++;
  }
  return turns;
}

BankUse bank_use(const Request& request) {
  const std::array<int, warp_size> turns = bank_turns(request);
  const unsigned group = lanes_served_together(request);
  BankUse use;
  for (unsigned first = 0; first < warp_size; first += group) {
    const int extra = std::max(0, *std::max_element(turns.begin() + first, turns.begin() + first + group));
    use = {std::max(use.ways, extra + 1), use.conflicts + extra};
  }
  return use;
}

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
