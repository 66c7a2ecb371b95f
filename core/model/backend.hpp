#pragma once

#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/timing.hpp"
#include "core/model/buffer_set.hpp"
#include "core/model/gpu_model.hpp"
#include "core/model/launch_analyzer.hpp"
#include "core/model/schedule.hpp"
#include "core/model/user_kernel.hpp"

namespace warpglass {

class Pipeline;
struct Plan;

struct Limits {
  unsigned block_threads = 1024;
  Dim3 block{1024, 1024, 64};
  Dim3 grid{2'147'483'647, 65'535, 65'535};
  unsigned shared_bytes = 0;
  int multiprocessors = 1;
  // The most pixels that one thread may work through, so that no launch nears a display watchdog.
  double steps_in_thread = std::numeric_limits<double>::infinity();
  // The same for a whole job, in pixels of `gray`.
  double steps_in_job = std::numeric_limits<double>::infinity();
  // How many times slower doubles are than floats: 2 in a data centre's GPU, and 32 or 64 in a GeForce.
  int double_slowdown = 1;
};

enum class Processor : std::uint8_t { gpu, emulated_gpu, cpu };

struct BackendInfo {
  std::string name;
  Processor processor = Processor::cpu;
  std::string device{};
  std::string details{};
  // Why it is unavailable, and the remedy. Empty when it works.
  std::string reason{};
  Limits limits{};
  // Set where blocks can be traced.
  std::optional<GpuModel> model{};
  std::vector<std::string> devices{};  // where there is a choice
  bool started = true;                 // until then, only the name is known

  [[nodiscard]] bool available() const { return reason.empty(); }
};

// A launch of a whole program that has been run again.
struct Rerun {
  std::string bytes{};       // of the buffer on show
  std::string difference{};  // from what the program got; empty if there is none
  bool only_rounding = false;
};

struct Computed {
  BufferSet outputs;
  // Words that changed in the guard bands on either side of the output.
  std::size_t stray_writes = 0;
  // Of a user's kernel: its launches, and the start of what it printed.
  std::vector<Launch> launches{};
  std::string prints{};
  std::vector<ChildLaunches::Tile> child_launches{};
  double claimed_us = 0;  // by host code that times itself
  // Of a user's kernel whose output is compared between two runs: pixels with a byte that was not written,
  // and a bit for each such channel.
  std::size_t unwritten = 0;
  unsigned unwritten_channels = 0;
  std::shared_ptr<const Rerun> rerun{};

  void take_child_launches(const ChildLaunches& log) {
    child_launches.assign(log.tiles, log.tiles + std::min(log.count, ChildLaunches::most));
  }
};

struct Span {
  enum class Lane : std::uint8_t { upload, kernel, download };
  Lane lane;
  double start_us;
  double end_us;
};

struct RoundTrip {
  Samples upload;
  Samples download;
  Samples total;
  std::vector<Span> last_run;
  bool pinning_failed = false;  // so the copies were pageable, though the job asked for more
};

// The least that a CUDA program does, in order: malloc, cudaMalloc, upload, launch and wait, download, free.
using HostSteps = std::array<Samples, 6>;

struct Ceilings {
  double gigabytes_per_second = 0;
  double gigaflops = 0;
};

// Somewhere to run a plan. Calls block, come from one thread at a time, and throw Failure.
class Backend {
 public:
  explicit Backend(BackendInfo info) : info_(std::move(info)) {}
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] const BackendInfo& info() const { return info_; }

  // The largest picture that its free memory could work on. Any thread may ask.
  [[nodiscard]] virtual std::size_t pixels_that_fit() const { return max_picture_pixels; }

  // One run, into an output and guard bands that are full of `poison`.
  virtual Computed compute(const Plan& plan, Pixel poison, const std::stop_token& stop) = 0;
  // The variant alone. Only a GPU can run it cold.
  virtual Samples time(const Plan& plan, Method method, const Effort& effort,
                       const std::stop_token& stop) = 0;
  // Upload, kernels and download. Empty where nothing has to be copied.
  virtual RoundTrip time_round_trip(const Plan& /*plan*/, const Effort& /*effort*/) { return {}; }
  // The device's own copy of the plan's input, timed as a kernel is. Empty where there is no device.
  virtual Samples time_device_copy(const Plan& /*plan*/, Method /*method*/, const Effort& /*effort*/) {
    return {};
  }

  // A kernel that does nothing, timed as the plan's is. Empty but on CUDA.
  virtual Samples time_empty_launch(const Plan& /*plan*/, const Effort& /*effort*/) { return {}; }
  // By the clock. Empty but on CUDA.
  virtual HostSteps time_host_steps(const Plan& /*plan*/, const Effort& /*effort*/) { return {}; }

  // Null where there is no quicker way than compute() for each stage.
  virtual std::shared_ptr<Pipeline> make_pipeline(
      const std::vector<std::shared_ptr<const Plan>>& /*stages*/) {
    return nullptr;
  }

  // These three need info().model.
  virtual Schedule trace(const Plan& /*plan*/) { return {}; }
  virtual KernelFacts kernel_facts(const Plan& /*plan*/, std::size_t /*launch*/) { return {}; }
  // A large copy, and a kernel of nothing but multiply-adds.
  virtual Ceilings ceilings() { return {}; }

 private:
  BackendInfo info_;
};

}  // namespace warpglass
