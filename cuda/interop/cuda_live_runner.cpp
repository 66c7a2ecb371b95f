#include "cuda/interop/cuda_live_runner.hpp"

#include <cuda_gl_interop.h>

#include <algorithm>
#include <array>

#include "cuda/runtime/utility_kernels.hpp"

namespace warpglass::gpu {
namespace {

// The pointer may differ on every map.
class Mapping {
 public:
  Mapping(cudaGraphicsResource_t resource, cudaStream_t stream) : resource_(resource), stream_(stream) {
    check(cudaGraphicsMapResources(1, &resource_, stream_), "mapping the pixel buffer");
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { cudaGraphicsUnmapResources(1, &resource_, stream_); }

  [[nodiscard]] Pixel* pixels() const {
    void* memory = nullptr;
    std::size_t bytes = 0;
    check(cudaGraphicsResourceGetMappedPointer(&memory, &bytes, resource_), "mapping the pixel buffer");
    return static_cast<Pixel*>(memory);
  }

 private:
  cudaGraphicsResource_t resource_;
  cudaStream_t stream_;
};

class CudaLiveRunner final : public LiveRunner {
 public:
  explicit CudaLiveRunner(CudaBackend& backend)
      : backend_(&backend), launcher_(backend.info().limits, stream()) {}

  [[nodiscard]] std::string device() const override { return backend_->info().device; }

  void check_interop() override {
    unsigned count = 0;
    std::array<int, 8> devices{};
    const cudaError_t error = cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll);
    if (error != cudaSuccess) {
      cudaGetLastError();
      fail(
          Cause::unavailable,
          "CUDA cannot reach this OpenGL context: {}. That is usual under WSL2, on hybrid laptops and on remote displays.",
          error_text(error));
    }
    if (std::count(devices.begin(), devices.begin() + count, 0) == 0) {
      fail(Cause::unavailable, "Two GPUs cannot share a pixel buffer.");
    }
  }

  void share_buffer(unsigned gl_buffer) override {
    cudaGraphicsResource_t resource = nullptr;
    // Not WriteDiscard: that promises a full overwrite, which a small grid breaks.
    check(cudaGraphicsGLRegisterBuffer(&resource, gl_buffer, cudaGraphicsRegisterFlagsNone),
          "registering the pixel buffer");
    shared_.reset(resource);
  }

  void release_buffer() override { shared_.reset(); }

  bool launch_into_shared_buffer(const Result& checked) override {
    Timer* timer = free_timer();
    const auto lease = backend_->try_lease(*checked.plan);
    if (timer == nullptr || !lease) return false;
    const Mapping mapping(shared_.get(), stream());
    launch(checked, lease->input, mapping.pixels(), *timer);
    return true;
  }

  bool launch_and_download(const Result& checked) override {
    Timer* timer = free_timer();
    const auto lease = backend_->try_lease(*checked.plan);
    if (timer == nullptr || !lease || downloading_ != 0) return false;
    const std::size_t bytes = checked.plan->outputs.bytes();
    output_.resize(bytes);
    download_.resize(bytes);
    launch(checked, lease->input, output_.pixels(), *timer);
    check(cudaMemcpyAsync(download_.data(), output_.data(), bytes, cudaMemcpyDeviceToHost, stream()),
          "downloading the picture");
    record(downloaded_, stream());
    downloading_ = checked.plan->id;
    return true;
  }

  const Pixel* take_download(const PlanPtr& plan) override {
    if (downloading_ == 0 || !has_happened(downloaded_)) return nullptr;
    return std::exchange(downloading_, 0) == plan->id ? download_.pixels() : nullptr;
  }

  Samples take_times(const PlanPtr& plan) override {
    Samples times;
    for (Timer& timer : timers_) {
      if (timer.plan == 0 || !has_happened(timer.stop)) continue;
      if (std::exchange(timer.plan, 0) == plan->id) times.push_back(elapsed_us(timer.start, timer.stop));
    }
    if (!times.empty()) last_time_us_ = times.back();
    return times;
  }

 private:
  struct Timer {
    Event start = make_event();
    Event stop = make_event();
    std::uint64_t plan = 0;  // zero when free
  };

  [[nodiscard]] cudaStream_t stream() const { return backend_->stream(); }

  Timer* free_timer() {
    auto* timer = std::ranges::find(timers_, 0U, &Timer::plan);
    return timer == timers_.end() ? nullptr : timer;
  }

  void launch(const Result& checked, const void* in, Pixel* out, Timer& timer) {
    const Plan& plan = *checked.plan;
    const bool new_plan = std::exchange(last_plan_, plan.id) != plan.id;
    // The last plan's right pixels would hide a grid that is too small.
    if (new_plan || !checked.correct()) fill(out, plan.outputs.words(), checked.poison, stream());
    // Drawing empties the cache. A launch before the timed one makes it as warm as the device copy that
    // it is compared with, and allocates any scratch memory. A slow kernel hardly notices the cache.
    if (new_plan || last_time_us_ < 1000) launcher_.run(plan, in, out);
    hold_stream(queueing_time_us(plan), stream());
    record(timer.start, stream());
    launcher_.run(plan, in, out);
    record(timer.stop, stream());
    timer.plan = plan.id;
  }

  CudaBackend* backend_;
  DeviceLauncher launcher_;
  std::array<Timer, 3> timers_;
  std::uint64_t last_plan_ = 0;
  double last_time_us_ = 0;
  Owner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> shared_;
  DeviceBuffer output_;
  PinnedBuffer download_;
  Event downloaded_ = make_event();
  std::uint64_t downloading_ = 0;
};

}  // namespace

std::unique_ptr<LiveRunner> make_live_runner(CudaBackend& backend) {
  return std::make_unique<CudaLiveRunner>(backend);
}

}  // namespace warpglass::gpu
