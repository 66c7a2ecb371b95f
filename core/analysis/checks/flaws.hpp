#pragma once

#include "core/base/failure.hpp"
#include "core/model/finding.hpp"
#include "core/model/launcher.hpp"

namespace warpglass {

enum class Flaw : std::uint8_t {
  past_end,
  before_start,
  read_against_write,
  write_against_write,
  repeated_write,
  different_barriers,
  skipped_barrier,
  double_precision,
  unset,
  division_by_zero,
  // Each of the rest ends the launch.
  wild_address,
  host_memory,
  misaligned,
  read_only,
};

// One flaw at one line, and the threads that showed it.
struct Tally {
  Flaw flaw;
  int line;
  Region region{};  // of the first
  Use use = Use::read;
  int other_line = 0;
  Dim3 block_index{};
  Dim3 thread_index{};
  Launch launch{};
  double threads = 0;
  std::vector<std::uint32_t> last_block{};  // by thread, so that each is counted once
  std::vector<PixelAt> pixels{};
  std::string hint{};          // in place of the usual one
  std::int64_t overshoot = 0;  // the most bytes by which an access starts beyond its buffer
  std::optional<Race> race{};
};

// In words that a beginner can act on. With `sampled`, the count is only of the blocks that were watched.
// `code` is the kernel's source without comments.
Finding finding_of(Tally tally, Size size, bool sampled, std::string_view code);
// Of what has ended a run. One that is this computer's fault is thrown again.
Finding finding_for(const Failure& failure, Size size);

}  // namespace warpglass
