#pragma once

#include <cstdint>
#include <vector>

namespace warpglass {

// Nanoseconds from the first block's start.
struct BlockRun {
  std::uint32_t start = 0;
  std::uint32_t end = 0;
  std::uint32_t sm = 0;
};

// When and where a job's blocks ran, numbered through all its launches.
struct Schedule {
  // Memory stays bounded: of a larger job, one block in `every` is kept.
  static constexpr std::size_t most_runs = 1U << 19U;

  std::vector<BlockRun> runs;
  std::uint32_t every = 1;
  std::uint32_t multiprocessors = 1;
  std::uint32_t tick_ns = 0;  // the clock's step; zero in a simulation

  // Odd, so that the sample does not line up with rows of blocks or with the order of SMs.
  static std::uint32_t every_for(std::size_t blocks) {
    return static_cast<std::uint32_t>((blocks + most_runs - 1) / most_runs) | 1U;
  }
  // For a block that was not kept, it gives the kept one before it.
  [[nodiscard]] const BlockRun& run_of(std::uint32_t block) const { return runs[block / every]; }
};

}  // namespace warpglass
