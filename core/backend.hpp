#pragma once

#include <array>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/analysis/examination.hpp"
#include "core/analysis/gpu_model.hpp"
#include "core/analysis/schedule.hpp"
#include "core/image.hpp"
#include "core/timing.hpp"
#include "core/user/user_kernel.hpp"

namespace warpglass {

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

struct Computed {
  Image output;
  // Words that changed in the guard bands on either side of the output.
  std::size_t stray_writes = 0;
  // Of a user's kernel: its launches, and the start of what it printed.
  std::vector<Pass> passes{};
  std::string prints{};
  std::vector<ChildLaunches::Tile> child_launches{};
  double claimed_us = 0;  // by host code that times itself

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

  // By the clock. Empty but on CUDA.
  virtual HostSteps time_host_steps(const Plan& /*plan*/, const Effort& /*effort*/) { return {}; }

  // These three need info().model.
  virtual Schedule trace(const Plan& /*plan*/) { return {}; }
  virtual KernelFacts kernel_facts(const Plan& /*plan*/, std::size_t /*pass*/) { return {}; }
  // A large copy, and a kernel of nothing but multiply-adds.
  virtual Ceilings ceilings() { return {}; }

 private:
  BackendInfo info_;
};

// The back ends of this process, working or not, in order of preference.
class Backends {
 public:
  void add(std::unique_ptr<Backend> backend);
  void add_unavailable(BackendInfo info);
  // For one that is slow to start or large, and is started when it is first asked for. That has to be on the
  // main thread.
  using Starter = std::unique_ptr<Backend> (*)(int device);
  void add_on_demand(const std::string& name, Starter start);
  void start_all() const;
  void set_examiner(std::unique_ptr<Examiner> examiner) { examiner_ = std::move(examiner); }

  [[nodiscard]] std::vector<BackendInfo> infos() const;
  // Fails on an unknown name, and with the reason on an unavailable back end.
  [[nodiscard]] Backend& get(std::string_view name, int device = -1) const;
  [[nodiscard]] bool has(std::string_view name) const;
  void set_kernel_builder(KernelBuilder builder) { kernel_builder_ = builder; }
  // For the emulator, and for the GPU if there is one and it is wanted.
  [[nodiscard]] BuiltKernel build_kernel(const KernelSource& source, bool for_gpu,
                                         const std::stop_token& stop) const;
  // Downloads a CUDA compiler, says each step, and returns its name.
  using CompilerInstaller = std::string (*)(const std::function<void(std::string_view)>& say,
                                            const std::stop_token&);
  CompilerInstaller install_compiler = nullptr;
  using Isolator = std::shared_ptr<UserKernel> (*)(const Variant&, int architecture);
  void set_isolator(Isolator isolator) { isolator_ = isolator; }
  // What runs an isolated built-in variant in a child process. Null in the child itself.
  [[nodiscard]] UserKernel* stand_in_for(const Variant& variant) const;
  [[nodiscard]] Examiner* examiner() const { return examiner_.get(); }

 private:
  struct Entry {
    BackendInfo info;
    Starter start = nullptr;
    std::map<int, std::unique_ptr<Backend>> by_device{};
  };

  // Zero without a GPU.
  [[nodiscard]] int architecture() const;

  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
  mutable std::vector<Entry> entries_;
  std::unique_ptr<Examiner> examiner_;
  KernelBuilder kernel_builder_ = nullptr;
  Isolator isolator_ = nullptr;
  mutable std::map<const Variant*, std::shared_ptr<UserKernel>> stand_ins_;
};

}  // namespace warpglass
