// Everything that one block did, line by line, so that it can be stepped through in both directions.
#pragma once

#include <optional>

#include "core/base/source_map.hpp"
#include "core/model/finding.hpp"
#include "core/model/observer.hpp"

namespace warpglass {

// The block to record, and the place in it to show first.
struct StepRequest {
  std::size_t launch = 0;
  std::string kernel{};            // if set, the first launch of this kernel is meant
  std::optional<PixelAt> pixel{};  // if set, the launch, block and thread that write it are meant
  Dim3 block{0, 0, 0};
  Dim3 thread{0, 0, 0};
  int line = 0;
  std::optional<Race> race{};
  std::optional<unsigned> only_warp{};
  std::optional<std::size_t> written_byte{};  // of the output: it opens where the thread last writes that
};

// A value for each of some lanes.
struct LaneValues {
  static constexpr std::uint32_t in_a_line = ~0U;

  std::uint64_t base = 0;
  // If they lie on a straight line, its slope. Otherwise the words that each takes.
  std::int32_t stride = 0;
  std::uint32_t first_word = in_a_line;  // in StepRecord::words
};

// One warp has run one line. A line that calls a function ends after that function's lines.
struct LineStep {
  std::int32_t line = 0;
  LaneMask active = 0;
  std::uint32_t scope = 0;
  std::uint16_t warp = 0;
  std::uint16_t at_barrier = 0;
};

// One number of a variable, in one call of its function.
struct Track {
  std::string name{};
  Field field{};
  std::size_t element_bytes = 0;  // of what it points to
  bool is_parameter = false;      // of the kernel
};

struct VariableWrite {
  std::uint32_t step = 0;
  std::uint32_t track = 0;
  LaneMask lanes = 0;
  std::uint32_t unsets = 0;  // its function has been called anew
  LaneValues values{};
};

struct RecordedArray {
  std::string name{};
  Space space = Space::shared;
  std::size_t bytes = 0;
  std::size_t place = 0;  // in the block's shared memory
  DataType element{};
  std::size_t columns = 0;
};

// To global or shared memory.
struct RecordedAccess {
  std::uint32_t step = 0;
  std::uint32_t array = 0;
  LaneMask lanes = 0;
  std::uint16_t bytes = 0;
  Use use = Use::read;
  std::uint8_t outside = 0;
  LaneValues offsets{};
};

// Up to four bytes, by one lane.
struct SharedWrite {
  static constexpr std::uint32_t no_source = ~0U;

  std::uint32_t step = 0;
  std::uint32_t place = 0;
  std::uint32_t value = 0;
  std::uint16_t bytes = 0;
  std::uint16_t lane = 0;
  // The places in shared memory that the value was computed from.
  std::array<std::uint32_t, 3> sources{no_source, no_source, no_source};
};

struct StepRecord {
  static constexpr std::size_t most_bytes = 48U << 20U;
  // A pointer's value has its array's number, from one, above its offset.
  static constexpr unsigned offset_bits = 48;

  StepRequest request{};  // with the launch, the block and the thread filled in
  std::vector<std::string> launches{};
  Dim3 grid{};
  Dim3 block{};
  std::string source{};  // of a whole program: all of its files, end to end
  SourceMap files{};
  // The lists that name steps are in their order.
  std::vector<LineStep> steps{};
  std::vector<std::uint32_t> barriers{};  // the first step after each
  std::vector<Track> tracks{};
  std::vector<std::vector<std::uint32_t>> scopes{};  // lists of tracks
  std::vector<VariableWrite> writes{};
  std::vector<RecordedArray> arrays{};
  std::vector<RecordedAccess> accesses{};
  std::vector<SharedWrite> shared_writes{};
  std::vector<std::uint32_t> words{};
  std::string early_end{};  // why it ends before the block does
  bool has_failed = false;
  std::vector<std::string> notes{};

  [[nodiscard]] unsigned warps() const {
    return (static_cast<unsigned>(block.count()) + warp_size - 1) / warp_size;
  }
  LaneValues pack(const std::array<std::uint64_t, warp_size>& values, LaneMask lanes);
  // `lanes` are those that it was packed with.
  [[nodiscard]] std::uint64_t value(LaneValues values, LaneMask lanes, unsigned lane) const;
  [[nodiscard]] std::size_t bytes() const;
};

}  // namespace warpglass
