#pragma once

#include <functional>
#include <mutex>

#include "cuda/runtime/cold_buffers.hpp"
#include "cuda/runtime/cuda_pipeline.hpp"
#include "cuda/runtime/device_launcher.hpp"
#include "cuda/runtime/round_trip.hpp"

namespace warpglass::gpu {

class CudaBackend final : public Backend {
 public:
  CudaBackend(BackendInfo info, bool for_users_code);

  [[nodiscard]] std::size_t pixels_that_fit() const override { return pixels_for_free_memory(); }
  Computed compute(const Plan& plan, Pixel poison, const std::stop_token& stop) override;
  Samples time(const Plan& plan, Method method, const Effort& effort, const std::stop_token& stop) override;
  RoundTrip time_round_trip(const Plan& plan, const Effort& effort) override;
  Samples time_device_copy(const Plan& plan, Method method, const Effort& effort) override;
  HostSteps time_host_steps(const Plan& plan, const Effort& effort) override;
  Schedule trace(const Plan& plan) override;
  Samples time_empty_launch(const Plan& plan, const Effort& effort) override;
  KernelFacts kernel_facts(const Plan& plan, std::size_t launch) override;
  Ceilings ceilings() override;
  std::shared_ptr<Pipeline> make_pipeline(const std::vector<PlanPtr>& stages) override {
    return make_cuda_pipeline(stages, mutex_);
  }

  // The stream and the uploaded input, lent to the window's thread. Sharing one stream keeps live
  // launches and measurements from overlapping.
  struct Lease {
    std::unique_lock<std::mutex> lock;
    const void* input;
  };
  // Nothing while a measurement is running, or if the plan's picture is not on the device.
  std::optional<Lease> try_lease(const Plan& plan);
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

 private:
  void load(const Plan& plan);
  double median_claim(const Plan& plan);
  void wait();
  [[nodiscard]] Pixel* output(const Plan& plan) const;
  Samples time_span(const Plan& plan, std::size_t output_bytes, Method method, const Effort& effort,
                    const std::function<void(BufferPair)>& span);

  std::mutex mutex_;
  Stream stream_;
  DeviceLauncher launcher_;
  std::optional<PinnedInputs> pinned_inputs_;
  DeviceBuffer input_;
  DeviceBuffer guarded_output_;
  PinnedBuffer staging_;
  std::optional<Ceilings> ceilings_;
};

}  // namespace warpglass::gpu
