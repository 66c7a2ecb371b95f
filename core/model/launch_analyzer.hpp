// What running a kernel on the interpreter, with its accesses recorded, can tell.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/base/progress.hpp"
#include "core/model/code_listing.hpp"
#include "core/model/image.hpp"
#include "core/model/observer.hpp"

namespace warpglass {

struct GpuModel;
struct Plan;
struct Trace;
struct PerformanceReport;
struct StepRecord;
struct StepRequest;

inline constexpr int sector_bytes = 32;
inline constexpr int bank_count = 32;

// A word of a Layout's layer: the block that works on that pixel, and how far through its work it is then.
struct Owner {
  static constexpr std::uint32_t nobody = ~0U;
  static constexpr unsigned stages = 64;
  static constexpr std::uint32_t most_blocks = nobody / stages;

  std::uint32_t word = nobody;

  static Owner of(std::uint32_t block, unsigned stage) { return {block * stages + stage}; }
  [[nodiscard]] bool exists() const { return word != nobody; }
  [[nodiscard]] std::uint32_t block() const { return word / stages; }
  [[nodiscard]] float share() const { return static_cast<float>(word % stages + 1) / stages; }
};

struct LaidOutLaunch {
  std::string name;
  Dim3 grid;
  Dim3 block;
  std::uint32_t first_block = 0;  // blocks are numbered through all launches
  int layer = -1;                 // none for a launch that touches nothing shaped like the picture
};

// Where on the picture each block works.
struct Layout {
  std::vector<LaidOutLaunch> launches;
  // Layer 0 is the output, by the blocks' own numbers. The others are of the input's size, count from a
  // pass's first block, and show what it writes to a buffer of that shape or else what it reads.
  std::vector<Image> layers;

  [[nodiscard]] std::size_t launch_of(std::uint32_t block) const;
  [[nodiscard]] std::size_t blocks() const;
  // By the block's own number. A cell of a long row may also be given by its index, as x.
  [[nodiscard]] Owner owner(std::size_t launch, PixelAt at) const;
};

// What one block costs, or many added up. A request is one warp's execution of one load or store.
struct Cost {
  double blocks = 0;
  double warp_instructions = 0;  // as issued: a branch that any lane takes counts for the whole warp
  double lane_instructions = 0;
  double longest_warp = 0;
  double arithmetic = 0;
  double requests = 0;  // to global memory
  double load_sectors = 0;
  double store_sectors = 0;
  double bytes_used = 0;  // of those sectors
  double bytes_read = 0;  // by each lane, shared or not with its neighbours
  double atomics = 0;     // on global memory
  double shared_requests = 0;
  double shared_turns = 0;    // of the slowest part of each request
  double bank_conflicts = 0;  // as Nsight Compute counts them: every turn but the first of each part
  // The rest is for the estimate. These are machine instructions, for whole warps.
  double issued = 0;
  double on_integer_pipe = 0;
  double on_multiply_pipe = 0;
  double on_single_pipe = 0;
  double on_double_pipe = 0;
  double on_special_pipe = 0;
  double tensor_arithmetic = 0;
  double l1_turns = 0;  // of the L1 cache and shared memory, which are one unit
  double l2_sectors = 0;
  double l2_read_lines = 0;
  double l2_written_lines = 0;
  double local_stores = 0;  // those of the written lines that hold the threads' own arrays
  // Cycles of the longest chain of instructions that wait for each other, if every load that misses L1 is
  // answered by L2, and if by memory.
  double path_from_l2 = 0;
  double path_from_memory = 0;

  [[nodiscard]] double idle_lanes() const {
    return warp_instructions > 0 ? 1 - lane_instructions / (warp_instructions * warp_size) : 0;
  }
  [[nodiscard]] double sector_use() const {
    return requests > 0 ? bytes_used / ((load_sectors + store_sectors) * sector_bytes) : 1;
  }
  [[nodiscard]] double conflict_ways() const {
    return shared_requests > 0 ? shared_turns / shared_requests : 1;
  }
  Cost& operator+=(const Cost& other);
  [[nodiscard]] Cost times(double factor) const;
};

struct LaunchProfile {
  Cost sampled;
  std::size_t static_shared_bytes = 0;
  // Of the sampled blocks: a block's number in its launch, and its cost.
  std::vector<std::pair<std::uint32_t, Cost>> blocks{};
  std::vector<Cost> outer_blocks{};  // the first and the last, which are no part of the sample
  bool was_cut_off = false;
  int registers = 0;  // zero when unknown
  // Of the whole launch.
  double bytes_read = 0;  // each counted once
  double bytes_written = 0;
  double hottest_atomics = 0;  // the turns that atomics take at the busiest line of L2
  std::vector<LineCost> lines{};
};

using Profile = std::vector<LaunchProfile>;

// One load or store, as one warp made it.
struct Request {
  static constexpr std::int64_t idle = INT64_MIN;

  int line = 0;
  Space space = Space::input;
  std::string buffer{};
  Use use = Use::read;
  int bytes = 0;                                  // for each lane
  std::array<std::int64_t, warp_size> offsets{};  // from the start of the buffer
  std::size_t repeats = 1;                        // how often the warp came here; the offsets are of one time
};

struct PixelRun {
  int x = 0;
  int y = 0;
  int length = 1;
};

// The cells of one input array that a block has read, and those that one of its threads has.
struct ArrayReads {
  std::string buffer;
  std::vector<PixelRun> by_block{};
  std::vector<PixelRun> by_thread{};
};

struct Inspection {
  PixelAt pixel;
  bool found = false;
  bool by_reading = false;  // for an operation that yields no picture, the thread is the one that reads it
  std::size_t launch_index = 0;
  LaidOutLaunch launch{};
  Dim3 block_index{};
  Dim3 thread_index{};
  unsigned warp = 0;
  unsigned lane = 0;
  std::vector<std::string> arithmetic{};  // empty unless the kernel indexes in one of the usual ways
  std::vector<PixelRun> block_pixels{};
  std::vector<PixelRun> warp_pixels{};
  // The block's threads that touch no global memory, and where their pixels would be.
  unsigned spare_threads = 0;
  std::vector<PixelRun> spare_pixels{};
  Size grid_reach{};  // what the whole grid covers, where that is a rectangle
  // Distinct sectors, over the warp's whole life.
  std::size_t sectors_read = 0;  // of the input
  std::size_t sectors_written = 0;
  std::vector<Request> requests{};
  std::vector<ArrayReads> reads{};
};

// Calls block, come from one thread at a time, and throw Failure. It keeps what it knows of the last plan.
class LaunchAnalyzer {
 public:
  LaunchAnalyzer() = default;
  LaunchAnalyzer(const LaunchAnalyzer&) = delete;
  LaunchAnalyzer& operator=(const LaunchAnalyzer&) = delete;
  virtual ~LaunchAnalyzer() = default;

  // As make_trace() and explain_launch().
  virtual Trace trace(const std::shared_ptr<const Plan>& plan, const GpuModel* model, bool with_layers,
                      const Progress& progress) = 0;
  virtual PerformanceReport explain(const std::shared_ptr<const Plan>& plan, const GpuModel* model,
                                    double accesses, const Progress& progress) = 0;
  virtual Inspection inspect(const Plan& plan, PixelAt pixel, const Progress& progress) = 0;
  // As record_block() and list_code().
  virtual StepRecord step(const Plan& plan, const StepRequest& request, const Progress& progress) = 0;
  virtual CodeListing code(const Plan& plan, const GpuModel& model, std::optional<std::size_t> launch,
                           const Progress& progress) = 0;
  // Frees what it has kept.
  virtual void forget() = 0;
};

// An analyzer that runs the kernels in this process.
class AccessRecorder : public LaunchAnalyzer {
 public:
  virtual Layout lay_out(const Plan& plan, const Progress& progress) = 0;
  // From a sample of each launch's blocks, as many as make about `accesses` accesses.
  virtual Profile profile(const Plan& plan, const GpuModel& gpu, double accesses,
                          const Progress& progress) = 0;
};

// Fails, with the reason, for a plan that has no kernels to look into or too large a picture.
void check_analyzable(const Plan& plan);

}  // namespace warpglass
