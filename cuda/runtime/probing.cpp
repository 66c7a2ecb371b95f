#include "cuda/runtime/probing.hpp"

#include <algorithm>
#include <map>

#include "cuda/runtime/cuda_error.hpp"
#include "cuda/runtime/device_info.hpp"
#include "cuda/runtime/utility_kernels.hpp"

namespace warpglass::gpu {
namespace {

template <class T>
std::vector<T> download(const DeviceBuffer& buffer, cudaStream_t stream) {
  std::vector<T> values(buffer.size() / sizeof(T));
  check(cudaMemcpyAsync(values.data(), buffer.data(), buffer.size(), cudaMemcpyDeviceToHost, stream),
        "tracing a kernel");
  check(cudaStreamSynchronize(stream), "tracing a kernel");
  return values;
}

// Also closes any gaps in the SMs' numbers.
std::vector<BlockRun> from_first_start(const std::vector<ProbeRecord>& records, unsigned multiprocessors) {
  const unsigned long long zero = std::ranges::min(records, {}, &ProbeRecord::start).start;
  if (zero == 0) fail(Cause::failed, "Some blocks of the probed kernel did not report.");
  if (std::ranges::max(records, {}, &ProbeRecord::end).end - zero > UINT32_MAX)
    fail(Cause::too_slow, "A trace spans at most four seconds. Try a smaller picture.");
  std::map<unsigned, unsigned> numbers;
  for (const ProbeRecord& record : records) numbers[record.sm] = record.sm;
  if (numbers.rbegin()->first >= multiprocessors) {
    for (unsigned next = 0; auto& [sm, number] : numbers) number = next++;
  }
  std::vector<BlockRun> runs;
  runs.reserve(records.size());
  for (const ProbeRecord& record : records) {
    runs.push_back({static_cast<std::uint32_t>(record.start - zero),
                    static_cast<std::uint32_t>(record.end - zero), numbers[record.sm]});
  }
  return runs;
}

double fastest_us(cudaStream_t stream, const std::function<void()>& span) {
  const Event start = make_event();
  const Event stop = make_event();
  return std::ranges::min(collect(Effort::exactly(5), [&] {
    hold_stream(50, stream);
    record(start, stream);
    span();
    record(stop, stream);
    check(cudaStreamSynchronize(stream), "measuring the GPU's limits");
    return elapsed_us(start, stop);
  }));
}

}  // namespace

Schedule trace_blocks(const Plan& plan, DeviceLauncher& launcher, const void* in, void* out) {
  if (plan.variant->probed == nullptr)
    fail(Cause::bad_request, "{} has no build with probes.", plan.job.variant);
  auto* stream = static_cast<cudaStream_t>(launcher.stream());
  std::size_t blocks = 0;
  for (const Launch& launch : plan.launches) blocks += static_cast<std::size_t>(launch.grid.count());
  Schedule schedule{{}, Schedule::every_for(blocks), static_cast<std::uint32_t>(plan.multiprocessors)};
  const DeviceBuffer records((blocks + schedule.every - 1) / schedule.every * sizeof(ProbeRecord));

  std::multimap<std::uint32_t, std::vector<BlockRun>> by_length;
  for (int run = 0; run < 4; ++run) {
    launcher.zero(records.data(), records.size());
    hold_stream(queueing_time_us(plan), stream);
    launcher.run_probed(plan, in, out, {static_cast<ProbeRecord*>(records.data()), 0, schedule.every},
                        blocks);
    std::vector<BlockRun> runs =
        from_first_start(download<ProbeRecord>(records, stream), schedule.multiprocessors);
    const std::uint32_t length = std::ranges::max(runs, {}, &BlockRun::end).end;
    if (run > 0)
      by_length.emplace(length, std::move(runs));  // the first loads the kernel and warms the cache
  }
  schedule.runs = std::move(std::next(by_length.begin())->second);

  const DeviceBuffer tick(sizeof(unsigned));
  measure_timer_tick(static_cast<unsigned*>(tick.data()), stream);
  schedule.tick_ns = download<unsigned>(tick, stream)[0];
  return schedule;
}

Ceilings measure_ceilings(cudaStream_t stream, int multiprocessors) {
  const std::size_t bytes = std::max<std::size_t>(4 * l2_cache_bytes(), 64U << 20U);
  const DeviceBuffer from(bytes);
  const DeviceBuffer to(bytes);
  check(cudaMemsetAsync(from.data(), 1, bytes, stream), "measuring the GPU's limits");
  const double copy_us = fastest_us(stream, [&] {
    check(cudaMemcpyAsync(to.data(), from.data(), bytes, cudaMemcpyDeviceToDevice, stream),
          "measuring the GPU's limits");
  });
  double operations = 0;
  const double arithmetic_us = fastest_us(stream, [&] {
    operations = multiply_and_add(static_cast<float*>(to.data()), multiprocessors, stream);
  });
  return {2 * static_cast<double>(bytes) / copy_us / 1e3, operations / arithmetic_us / 1e3};
}

}  // namespace warpglass::gpu
