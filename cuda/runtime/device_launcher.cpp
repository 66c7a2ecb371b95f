#include "cuda/runtime/device_launcher.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/run/launch_check.hpp"

namespace warpglass::gpu {
namespace {

// "the kernel to_gray of gray textbook"
std::string kernels_of(const Plan& plan) {
  std::vector<std::string> names;
  for (const Launch& launch : plan.launches) {
    if (std::ranges::find(names, launch.name) == names.end()) names.emplace_back(launch.name);
  }
  const std::string variant = plan.job.op + " " + plan.job.variant;
  if (names.empty()) return "a kernel of " + variant;
  return fmt::format("{} {} of {}", names.size() == 1 ? "the kernel" : "one of the kernels", joined(names),
                     variant);
}

}  // namespace

void DeviceLauncher::begin(const Plan& plan) {
  // Launchers take turns under the back end's lock.
  static std::uint64_t noted_plan = 0;
  if (std::exchange(noted_plan, plan.id) != plan.id) note_launched(kernels_of(plan));
  opts_in_ = !plan.variant->own_launch;
  scratch_.rewind();
}

void DeviceLauncher::run(const Plan& plan, const Work& work) {
  constexpr std::size_t tables_kept = 64;
  if (tables_.size() > tables_kept) tables_.clear();
  begin(plan);
  claimed_us = 0;
  plan.issue(*this, work);
}

void DeviceLauncher::run_probed(const Plan& plan, const void* in, void* out, Probe records,
                                std::size_t blocks) {
  probe_ = records;
  probed_blocks_ = blocks;
  begin(plan);
  plan.variant->probed(*this, plan.work(in, out));
}

Probe DeviceLauncher::probe(const Launch& launch) {
  if (probe_.first + launch.grid.count() > static_cast<double>(probed_blocks_))
    fail(Cause::failed, "The job launches more blocks than it did before, so it cannot be traced.");
  const Probe current = probe_;
  probe_.first += static_cast<unsigned>(launch.grid.count());
  return current;
}

KernelFacts DeviceLauncher::facts_of(const Launch& launch) {
  const cudaFuncAttributes& kernel = attributes_of(launch.kernel);
  KernelFacts facts{kernel.numRegs, kernel.sharedSizeBytes};
  check(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(
          &facts.resident_blocks, launch.kernel, static_cast<int>(launch.block.count()), launch.shared_bytes),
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
  if (may_be_captured) {
    contents.erase(symbol);
    check(cudaMemcpyToSymbolAsync(symbol, upload(data, bytes), bytes, 0, cudaMemcpyDeviceToDevice, stream_),
          "setting constant memory");
    return;
  }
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
  if (opts_in_) {
    attributes.maxDynamicSharedSizeBytes =
        static_cast<int>(limits_.shared_bytes - attributes.sharedSizeBytes);
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               attributes.maxDynamicSharedSizeBytes),
          "loading a kernel");
  }
  return attributes_[kernel] = attributes;
}

void DeviceLauncher::launch(const Launch& launch, void** arguments) {
  const auto is_allowed = [&] {
    return std::cmp_less_equal(launch.shared_bytes, attributes_of(launch.kernel).maxDynamicSharedSizeBytes);
  };
  // The user's host code may have opted in since the last launch.
  if (!is_allowed()) attributes_.erase(launch.kernel);
  const cudaFuncAttributes& kernel = attributes_of(launch.kernel);
  check_kernel_threads(launch, static_cast<unsigned>(kernel.maxThreadsPerBlock), kernel.numRegs);
  check_shared_memory(launch, limits_, kernel.sharedSizeBytes, is_allowed());
  check(cudaLaunchKernel(launch.kernel, dim3(launch.grid.x, launch.grid.y, launch.grid.z),
                         dim3(launch.block.x, launch.block.y, launch.block.z), arguments, launch.shared_bytes,
                         stream_),
        "launching a kernel");
}

int queueing_time_us(const Plan& plan) {
  // A library's launches cannot be counted beforehand.
  return plan.launches.empty() ? 200 : 40 + 10 * static_cast<int>(plan.launches.size());
}

}  // namespace warpglass::gpu
