#include "cuda/runtime/host_steps.hpp"

#include <cstring>

namespace warpglass::gpu {

HostSteps time_host_steps(const Plan& plan, DeviceLauncher& launcher, const Effort& effort) {
  auto* stream = static_cast<cudaStream_t>(launcher.stream());
  const auto copy = [&](void* to, const void* from, std::size_t bytes, cudaMemcpyKind way) {
    check(cudaMemcpyAsync(to, from, bytes, way, stream), "copying");
    check(cudaStreamSynchronize(stream), "copying");
  };
  const std::size_t in_bytes = plan.inputs.bytes();
  const std::size_t out_bytes = plan.outputs.bytes();
  std::vector<char> in;
  std::vector<char> out;
  DeviceBuffer device_in;
  DeviceBuffer device_out;
  const std::array<std::function<void()>, std::tuple_size_v<HostSteps>> steps{
      [&] {
        in.resize(in_bytes);
        out.resize(out_bytes);
        std::memcpy(in.data(), plan.inputs.data(), in_bytes);
      },
      [&] {
        device_in.resize(in_bytes);
        device_out.resize(out_bytes);
      },
      [&] { copy(device_in.data(), in.data(), in_bytes, cudaMemcpyHostToDevice); },
      [&] {
        launcher.run(plan, device_in.data(), device_out.data());
        check(cudaStreamSynchronize(stream), "running a kernel");
      },
      [&] { copy(out.data(), device_out.data(), out_bytes, cudaMemcpyDeviceToHost); },
      [&] {
        device_in = {};
        device_out = {};
        in = std::vector<char>();
        out = std::vector<char>();
      }};
  HostSteps times;
  const Samples totals = collect(effort, [&] {
    return clock_us([&] {
      for (std::size_t i = 0; i < steps.size(); ++i) times[i].push_back(clock_us(steps[i]));
    });
  });
  for (Samples& step : times) step.erase(step.begin(), step.end() - std::ssize(totals));  // the warm-up
  return times;
}

}  // namespace warpglass::gpu
