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
// Accesses of 8 or 16 bytes are served by half or quarter warps. A load gets twice as many lanes at a time if
// they come in pairs with one address: each lane with its neighbour, or each with the next but one.
unsigned lanes_served_together(const Request& request);
// For each lane, the turn in which shared memory serves it; -1 for an idle one. Lanes that want one word
// share a turn. Each part of the warp counts from 0.
std::array<int, warp_size> bank_turns(const Request& request);

struct BankUse {
  int ways = 1;       // the turns of the slowest part
  int conflicts = 0;  // the turns after the first, in all parts
};

BankUse bank_use(const Request& request);
inline int conflict_ways(const Request& request) { return bank_use(request).ways; }

const char* use_name(Use use);
// "4 sectors, 100% used", or "32-way bank conflict".
std::string cost_text(const Request& request);

}  // namespace warpglass
