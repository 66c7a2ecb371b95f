#pragma once

#include <map>

#include "core/base/scratch_pool.hpp"
#include "core/model/plan.hpp"
#include "cuda/runtime/resources.hpp"

namespace warpglass::gpu {

class DeviceLauncher final : public Launcher {
 public:
  DeviceLauncher(const Limits& limits, cudaStream_t stream) : limits_(limits), stream_(stream) {}

  // Queues one run of the plan on the stream.
  void run(const Plan& plan, const void* in, void* out) { run(plan, plan.work(in, out)); }
  void run(const Plan& plan, const Work& work);
  // The same with the probed build, for which `records` has room for this many blocks.
  void run_probed(const Plan& plan, const void* in, void* out, Probe records, std::size_t blocks);
  KernelFacts facts_of(const Launch& launch);

  void* scratch(std::size_t bytes) override { return scratch_.next(bytes); }
  const void* upload(const void* data, std::size_t bytes) override;
  void copy_to_symbol(void* symbol, const void* data, std::size_t bytes) override;
  void zero(void* memory, std::size_t bytes) override;
  void visit_host(void* memory, std::size_t bytes) override;
  void* stream() override { return stream_; }
  void launch(const Launch& launch, void** arguments) override;
  Probe probe(const Launch& launch) override;

  // A graph repeats what was queued, so it must not depend on what the host remembers.
  bool may_be_captured = false;

 private:
  void begin(const Plan& plan);
  const cudaFuncAttributes& attributes_of(const void* kernel);

  Limits limits_;
  cudaStream_t stream_;
  bool opts_in_ = true;  // to more shared memory; a file that makes its own launches has to do that itself
  ScratchPool<DeviceBuffer> scratch_;
  std::map<std::string, DeviceBuffer> tables_;  // by their contents
  std::map<const void*, cudaFuncAttributes> attributes_;
  PinnedBuffer on_host_;
  Probe probe_{};
  std::size_t probed_blocks_ = 0;
};

// Long enough for the host to queue all of the plan's launches.
int queueing_time_us(const Plan& plan);

}  // namespace warpglass::gpu
