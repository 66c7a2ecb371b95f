// What the memory system makes of one warp's request.
#pragma once

#include "core/model/launch_analyzer.hpp"

namespace warpglass {

struct Sector {
  std::int64_t number = 0;
  std::uint32_t used = 0;  // a bit for each byte
};

// In order of address. A buffer starts on a sector's boundary, as those of cudaMalloc do.
std::vector<Sector> sectors_of(const Request& request);
int bytes_used(const std::vector<Sector>& sectors);

// The bank of the lane's first word.
int bank_of(std::int64_t offset);
// For each lane, the turn in which shared memory serves it; -1 for an idle one. Lanes that want one word
// share a turn. Accesses of 8 or 16 bytes are served by half or quarter warps, each counted from 0.
std::array<int, warp_size> bank_turns(const Request& request);
// 1 where there is no conflict.
int conflict_ways(const Request& request);

const char* use_name(Use use);
// "4 sectors, 100% used", or "32-way bank conflict".
std::string cost_text(const Request& request);

}  // namespace warpglass
