#include "cuda/runtime/cuda_pipeline.hpp"

#include <cstring>

#include "core/run/guard_bands.hpp"
#include "cuda/runtime/device_launcher.hpp"
#include "cuda/runtime/utility_kernels.hpp"

namespace warpglass::gpu {
namespace {

using Graph = Owner<cudaGraph_t, cudaGraphDestroy>;
using GraphLaunch = Owner<cudaGraphExec_t, cudaGraphExecDestroy>;

void copy_on(const Stream& stream, void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream.get()), "copying a frame");
}

void wait_in(const Stream& stream, const Event& event) {
  check(cudaStreamWaitEvent(stream.get(), event.get()), "joining streams");
}

class CudaPipeline final : public Pipeline {
 public:
  CudaPipeline(const std::vector<PlanPtr>& plans, std::mutex& lock)
      : lock_(&lock), host_input_(plans.front()->inputs.bytes()), input_(host_input_.size()) {
    for (const PlanPtr& plan : plans) {
      const std::size_t bytes = guarded_words(*plan) * sizeof(Pixel);
      const Stage& stage = stages_.emplace_back(
          Stage{plan, std::make_unique<DeviceLauncher>(plan->backend->info().limits, kernels_.get()),
                DeviceBuffer(bytes), PinnedBuffer(bytes)});
      stage.launcher->may_be_captured = true;
      fill(stage.guarded.pixels(), guarded_words(*plan), first_poison, kernels_.get());
    }
  }

  PipelineRun run(const Image& frame, const std::vector<bool>& wanted,
                  const std::stop_token& /*stop*/) override {
    const std::scoped_lock lock(*lock_);
    PipelineRun done;
    record(started_, kernels_.get());
    // A frame is in pageable memory. The driver's own staging is twice as fast as a copy to pinned memory
    // first.
    copy_on(kernels_, input_.data(), frame.data(), input_.size());
    record(uploaded_, kernels_.get());
    // The upload has emptied the CPU's caches, so queueing takes longer than usual.
    for (const Stage& stage : stages_) hold_stream(4 * queueing_time_us(*stage.plan), kernels_.get());
    record(queued_, kernels_.get());
    const void* input = input_.data();
    for (const Stage& stage : stages_) {
      stage.launcher->run(*stage.plan, std::exchange(input, stage.output()), stage.output());
      record(stage.ended, kernels_.get());
    }
    check(cudaStreamSynchronize(kernels_.get()), "running a kernel");
    done.upload_us = elapsed_us(started_, uploaded_);
    done.download_us = clock_us([&] {
      for (std::size_t i = 0; i < stages_.size(); ++i)
        done.stages.push_back(wanted[i] ? download(stages_[i]) : Computed{});
    });
    for (std::size_t i = 0; i < stages_.size(); ++i)
      done.kernel_us.push_back(elapsed_us(i == 0 ? queued_ : stages_[i - 1].ended, stages_[i].ended));
    return done;
  }

  double frame_us(const Image& frame, ChainSwitches switches) override {
    // A library may allocate or wait, which a graph cannot hold.
    for (const Stage& stage : stages_) {
      if (switches.graph && stage.plan->variant->spec.kind != Kind::rung)
        fail(Cause::bad_request, "A graph can hold only the built-in rungs, and {} {} is none.",
             stage.plan->job.op, stage.plan->job.variant);
    }
    const std::scoped_lock lock(*lock_);
    std::memcpy(host_input_.data(), frame.data(), host_input_.size());
    const Stream uploads = make_stream();
    const Stream downloads = make_stream();
    std::array<Slot, 2> slots;
    for (Slot& slot : slots) prepare(slot, switches);
    constexpr int frames = 16;
    return median(collect({.least = 3, .most = 9, .budget_us = 100'000}, [&] {
      const Stream& up = switches.streams ? uploads : kernels_;
      const Stream& down = switches.streams ? downloads : kernels_;
      return clock_us([&] {
               for (std::size_t i = 0; i < frames; ++i) queue_frame(slots[i % 2], switches, up, down);
               check(cudaStreamSynchronize(down.get()), "running a kernel");
             }) /
             frames;
    }));
  }

 private:
  struct Stage {
    PlanPtr plan;
    std::unique_ptr<DeviceLauncher> launcher;  // each has scratch memory of its own
    DeviceBuffer guarded;
    PinnedBuffer on_host;
    Event ended = make_event();

    [[nodiscard]] Pixel* output() const { return guarded.pixels() + guard_words(*plan); }
  };

  // What a frame needs for itself while its neighbours are under way too.
  struct Slot {
    DeviceBuffer input;
    DeviceBuffer guarded_output;
    GraphLaunch graph;
    Event uploaded = make_event();
    Event computed = make_event();
    Event downloaded = make_event();
  };

  [[nodiscard]] Pixel* output_of(const Slot& slot) const {
    return slot.guarded_output.pixels() + guard_words(*stages_.back().plan);
  }

  Computed download(const Stage& stage) {
    const Plan& plan = *stage.plan;
    const std::size_t guard = guard_words(plan);
    const std::size_t after_first = guard + plan.outputs.types().front().bytes() / sizeof(Pixel);
    PageBuffer pages = PageBuffer::to_overwrite(plan.outputs.bytes());
    copy_on(kernels_, stage.on_host.pixels(), stage.guarded.pixels(), guard * sizeof(Pixel));
    copy_on(kernels_, stage.on_host.pixels() + after_first, stage.guarded.pixels() + after_first,
            (guarded_words(plan) - after_first) * sizeof(Pixel));
    copy_on(kernels_, pages.data(), stage.output(), plan.outputs.bytes());
    check(cudaStreamSynchronize(kernels_.get()), "copying a frame");
    return {BufferSet(plan.outputs, std::move(pages)),
            count_stray_writes(stage.on_host.pixels(), plan, first_poison)};
  }

  void queue_kernels(const Slot& slot, bool copy_back) {
    const void* input = slot.input.data();
    for (const Stage& stage : stages_) {
      const bool is_last = &stage == &stages_.back();
      Pixel* output = is_last ? output_of(slot) : stage.output();
      stage.launcher->run(*stage.plan, std::exchange(input, output), output);
      if (copy_back && !is_last) stage.launcher->visit_host(output, stage.plan->outputs.bytes());
    }
  }

  void prepare(Slot& slot, ChainSwitches switches) {
    slot.input = DeviceBuffer(input_.size());
    slot.guarded_output = DeviceBuffer(stages_.back().guarded.size());
    // A first run allocates, which a capture does not allow.
    copy_on(kernels_, slot.input.data(), host_input_.data(), input_.size());
    queue_kernels(slot, switches.copy_back);
    check(cudaStreamSynchronize(kernels_.get()), "running a kernel");
    if (!switches.graph) return;
    check(cudaStreamBeginCapture(kernels_.get(), cudaStreamCaptureModeThreadLocal), "capturing a graph");
    const auto failure = attempt([&] { queue_kernels(slot, switches.copy_back); });
    cudaGraph_t captured = nullptr;
    const cudaError_t ended = cudaStreamEndCapture(kernels_.get(), &captured);
    const Graph graph(captured);
    if (failure) throw Failure(*failure);
    check(ended, "capturing a graph");
    cudaGraphExec_t ready = nullptr;
    check(cudaGraphInstantiateWithFlags(&ready, captured, 0), "preparing a graph");
    slot.graph.reset(ready);
  }

  // With one stream the waits do nothing, since it keeps the order by itself.
  void queue_frame(const Slot& slot, ChainSwitches switches, const Stream& up, const Stream& down) {
    wait_in(up, slot.computed);
    copy_on(up, slot.input.data(), host_input_.data(), input_.size());
    record(slot.uploaded, up.get());
    wait_in(kernels_, slot.uploaded);
    wait_in(kernels_, slot.downloaded);
    if (slot.graph) {
      check(cudaGraphLaunch(slot.graph.get(), kernels_.get()), "launching a graph");
    } else {
      queue_kernels(slot, switches.copy_back);
    }
    record(slot.computed, kernels_.get());
    wait_in(down, slot.computed);
    copy_on(down, stages_.back().on_host.data(), output_of(slot), stages_.back().plan->outputs.bytes());
    record(slot.downloaded, down.get());
  }

  std::mutex* lock_;
  Stream kernels_ = make_stream();
  PinnedBuffer host_input_;
  DeviceBuffer input_;
  std::vector<Stage> stages_;
  Event started_ = make_event();
  Event uploaded_ = make_event();
  Event queued_ = make_event();
};

}  // namespace

std::shared_ptr<Pipeline> make_cuda_pipeline(const std::vector<PlanPtr>& stages, std::mutex& lock) {
  return std::make_shared<CudaPipeline>(stages, lock);
}

}  // namespace warpglass::gpu
