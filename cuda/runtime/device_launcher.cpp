#include "cuda/runtime/device_launcher.hpp"

#include "core/launch_check.hpp"

namespace warpglass::gpu {

void DeviceLauncher::run(const Plan& plan, const Work& work) {
  constexpr std::size_t tables_kept = 64;
  if (tables_.size() > tables_kept) tables_.clear();
  scratch_.rewind();
  claimed_us = 0;
  plan.issue(*this, work);
}

void DeviceLauncher::run_probed(const Plan& plan, const void* in, void* out, Probe records,
                                std::size_t blocks) {
  probe_ = records;
  probed_blocks_ = blocks;
  scratch_.rewind();
  plan.variant->probed(*this, plan.work(in, out));
}

Probe DeviceLauncher::probe(const Pass& pass) {
  if (probe_.first + pass.grid.count() > static_cast<double>(probed_blocks_))
    fail(Cause::failed, "The job launches more blocks than it did before, so it cannot be traced.");
  const Probe current = probe_;
  probe_.first += static_cast<unsigned>(pass.grid.count());
  return current;
}

KernelFacts DeviceLauncher::facts_of(const Pass& pass) {
  const cudaFuncAttributes& kernel = attributes_of(pass.kernel);
  KernelFacts facts{kernel.numRegs, kernel.sharedSizeBytes};
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &facts.resident_blocks, pass.kernel, static_cast<int>(pass.block.count()), pass.shared_bytes),
        "asking for the occupancy");
  return facts;
}

const void* DeviceLauncher::upload(const void* data, std::size_t bytes) {
  DeviceBuffer& table = tables_[std::string(static_cast<const char*>(data), bytes)];
  if (table.size() == 0) {
    table = DeviceBuffer(bytes);
    check(cudaMemcpyAsync(table.data(), data, bytes, cudaMemcpyHostToDevice, stream_), "uploading a table");
  }
  return table.data();
}

void DeviceLauncher::copy_to_symbol(void* symbol, const void* data, std::size_t bytes) {
  // A symbol belongs to the process. Launchers take turns under the back end's lock.
  static std::map<const void*, std::string> contents;
  const std::string_view wanted(static_cast<const char*>(data), bytes);
  if (contents[symbol] == wanted) return;
  check(cudaMemcpyToSymbolAsync(symbol, data, bytes, 0, cudaMemcpyHostToDevice, stream_),
        "setting constant memory");
  contents[symbol] = wanted;
}

void DeviceLauncher::zero(void* memory, std::size_t bytes) {
  check(cudaMemsetAsync(memory, 0, bytes, stream_), "clearing memory");
}

void DeviceLauncher::visit_host(void* memory, std::size_t bytes) {
  if (on_host_.size() < bytes) on_host_.resize(bytes);
  check(cudaMemcpyAsync(on_host_.data(), memory, bytes, cudaMemcpyDeviceToHost, stream_),
        "copying to the host");
  check(cudaMemcpyAsync(memory, on_host_.data(), bytes, cudaMemcpyHostToDevice, stream_),
        "copying from the host");
}

const cudaFuncAttributes& DeviceLauncher::attributes_of(const void* kernel) {
  if (const auto known = attributes_.find(kernel); known != attributes_.end()) return known->second;
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
  // More than 48 KiB of shared memory has to be asked for.
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(limits_.shared_bytes - attributes.sharedSizeBytes)),
        "loading a kernel");
  return attributes_[kernel] = attributes;
}

void DeviceLauncher::launch(const Pass& pass, void** arguments) {
  const cudaFuncAttributes& kernel = attributes_of(pass.kernel);
  check_kernel_resources(pass, limits_, static_cast<unsigned>(kernel.maxThreadsPerBlock), kernel.numRegs,
                         kernel.sharedSizeBytes);
  check(
      cudaLaunchKernel(pass.kernel, dim3(pass.grid.x, pass.grid.y, pass.grid.z),
                       dim3(pass.block.x, pass.block.y, pass.block.z), arguments, pass.shared_bytes, stream_),
      "launching a kernel");
}

int queueing_time_us(const Plan& plan) {
  // A library's launches cannot be counted beforehand.
  return plan.passes.empty() ? 200 : 40 + 10 * static_cast<int>(plan.passes.size());
}

}  // namespace warpglass::gpu
