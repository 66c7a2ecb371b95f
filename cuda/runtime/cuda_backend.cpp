#include "cuda/runtime/cuda_backend.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/progress.hpp"
#include "core/run/guard_bands.hpp"
#include "cuda/runtime/host_steps.hpp"
#include "cuda/runtime/probing.hpp"
#include "cuda/runtime/utility_kernels.hpp"

namespace warpglass::gpu {

CudaBackend::CudaBackend(BackendInfo info, bool for_users_code)
    : Backend(std::move(info)),
      stream_(make_stream(for_users_code)),
      launcher_(this->info().limits, stream_.get()) {}

void CudaBackend::wait() { check(cudaStreamSynchronize(stream()), "running a kernel"); }

void CudaBackend::load(const Plan& plan) {
  if (!pinned_inputs_ || pinned_inputs_->buffers() != plan.inputs) {
    wait();
    pinned_inputs_.reset();
    input_.resize(plan.inputs.bytes());
    pinned_inputs_.emplace(plan.inputs);
    check(cudaMemcpyAsync(input_.data(), plan.inputs.data(), input_.size(), cudaMemcpyHostToDevice, stream()),
          "uploading the picture");
  }
  const std::size_t guarded_bytes = guarded_words(plan) * sizeof(Pixel);
  guarded_output_.resize(guarded_bytes);
  staging_.resize(guarded_bytes);
}

Pixel* CudaBackend::output(const Plan& plan) const { return guarded_output_.pixels() + guard_words(plan); }

Computed CudaBackend::compute(const Plan& plan, Pixel poison, const std::stop_token& /*stop*/) {
  std::unique_lock lock(mutex_);
  load(plan);
  if (plan.variant->isolated) {  // it may have written over its input
    check(cudaMemcpyAsync(input_.data(), plan.inputs.data(), input_.size(), cudaMemcpyHostToDevice, stream()),
          "uploading the picture");
  }
  const std::size_t count = guarded_output_.size() / sizeof(Pixel);
  fill(guarded_output_.pixels(), count, poison, stream());
  launcher_.run(plan, input_.data(), output(plan));
  check(cudaMemcpyAsync(staging_.data(), guarded_output_.data(), staging_.size(), cudaMemcpyDeviceToHost,
                        stream()),
        "running a kernel");
  wait();
  if (plan.job.transfer == Transfer::overlapped) {
    // The verdict has to cover the cutting into bands too.
    Pixel* pixels = staging_.pixels() + guard_words(plan);
    std::fill_n(pixels, plan.outputs.words(), poison);
    // Until the trip has uploaded it again, the picture does not count as loaded.
    auto pinned = std::exchange(pinned_inputs_, std::nullopt);
    fill(input_.pixels(), plan.inputs.bytes() / sizeof(Pixel), poison, stream());
    RoundTripRun(plan, {plan.inputs.data(), input_.pixels(), output(plan), pixels}, launcher_, stream())
        .run();
    pinned_inputs_ = std::move(pinned);
  }
  std::unique_ptr<ChildLaunches> log;
  if (plan.variant->spec.nested && launcher_.child_launches != nullptr) {
    log = std::make_unique<ChildLaunches>();
    check(cudaMemcpy(log.get(), launcher_.child_launches, sizeof *log, cudaMemcpyDeviceToHost),
          "running a kernel");
  }
  const double claimed_us = launcher_.claimed_us > 0 ? median_claim(plan) : 0;
  lock.unlock();
  Computed computed = strip_guards(staging_.pixels(), plan, poison);
  if (log) computed.take_child_launches(*log);
  computed.claimed_us = claimed_us;
  return computed;
}

// A first launch also loads the kernel, which would hide how little the host waits for.
double CudaBackend::median_claim(const Plan& plan) {
  return median(collect(Effort::exactly(15), [&] {
    launcher_.run(plan, input_.data(), output(plan));
    wait();
    return launcher_.claimed_us;
  }));
}

HostSteps CudaBackend::time_host_steps(const Plan& plan, const Effort& effort) {
  const std::scoped_lock lock(mutex_);
  return gpu::time_host_steps(plan, launcher_, effort);
}

Samples CudaBackend::time_span(const Plan& plan, std::size_t output_bytes, Method method,
                               const Effort& effort, const std::function<void(BufferPair)>& span) {
  const std::scoped_lock lock(mutex_);
  load(plan);
  std::optional<ColdBuffers> cold;
  DeviceBuffer own_output;
  if (method == Method::cold) {
    cold.emplace(input_, output_bytes, stream());
  } else if (output_bytes > plan.outputs.bytes()) {
    own_output = DeviceBuffer(output_bytes);
  }
  const BufferPair warm{input_.data(), own_output.size() != 0 ? own_output.data() : output(plan)};
  const Event start = make_event();
  const Event stop = make_event();
  return collect(effort, [&] {
    const BufferPair buffers = cold ? cold->next() : warm;
    hold_stream(queueing_time_us(plan), stream());
    record(start, stream());
    span(buffers);
    record(stop, stream());
    wait();
    return elapsed_us(start, stop);
  });
}

Samples CudaBackend::time(const Plan& plan, Method method, const Effort& effort,
                          const std::stop_token& stop) {
  return time_span(plan, plan.outputs.bytes(), method, effort, [&](BufferPair buffers) {
    throw_if_cancelled(stop);
    launcher_.run(plan, buffers.in, buffers.out);
  });
}

Samples CudaBackend::time_device_copy(const Plan& plan, Method method, const Effort& effort) {
  const std::size_t bytes = plan.inputs.bytes();
  return time_span(plan, bytes, method, effort, [&](BufferPair buffers) {
    check(cudaMemcpyAsync(buffers.out, buffers.in, bytes, cudaMemcpyDeviceToDevice, stream()),
          "copying the picture");
  });
}

Samples CudaBackend::time_empty_launch(const Plan& plan, const Effort& effort) {
  return time_span(plan, plan.outputs.bytes(), Method::warm, effort,
                   [&](BufferPair /*buffers*/) { hold_stream(0, stream()); });
}

RoundTrip CudaBackend::time_round_trip(const Plan& plan, const Effort& effort) {
  const std::scoped_lock lock(mutex_);
  load(plan);
  RoundTripBuffers buffers{plan.inputs.data(), input_.pixels(), output(plan), staging_.pixels()};
  PageBuffer pageable_in;
  PageBuffer pageable_out;
  if (plan.job.transfer == Transfer::pageable) {
    pageable_in = PageBuffer(input_.size());
    pageable_out = PageBuffer(plan.outputs.bytes());
    buffers.host_in = std::memcpy(pageable_in.data(), plan.inputs.data(), input_.size());
    buffers.host_out = static_cast<Pixel*>(pageable_out.data());
  }
  buffers.pinned =
      plan.job.transfer != Transfer::pageable && pinned_inputs_->is_pinned() && is_pinned(staging_.data());
  RoundTrip trip = RoundTripRun(plan, buffers, launcher_, stream()).time(effort);
  trip.pinning_failed = !buffers.pinned && plan.job.transfer != Transfer::pageable;
  return trip;
}

Schedule CudaBackend::trace(const Plan& plan) {
  const std::scoped_lock lock(mutex_);
  load(plan);
  return trace_blocks(plan, launcher_, input_.data(), output(plan));
}

KernelFacts CudaBackend::kernel_facts(const Plan& plan, std::size_t launch) {
  const std::scoped_lock lock(mutex_);
  return launcher_.facts_of(plan.launches.at(launch));
}

Ceilings CudaBackend::ceilings() {
  const std::scoped_lock lock(mutex_);
  if (!ceilings_) ceilings_ = measure_ceilings(stream(), info().limits.multiprocessors);
  return *ceilings_;
}

std::optional<CudaBackend::Lease> CudaBackend::try_lease(const Plan& plan) {
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || !pinned_inputs_ || pinned_inputs_->buffers() != plan.inputs) return std::nullopt;
  return Lease{std::move(lock), input_.data()};
}

}  // namespace warpglass::gpu
