#pragma once

#include <cstring>

#include "core/base/progress.hpp"
#include "core/base/scratch_pool.hpp"
#include "core/model/backend.hpp"
#include "core/model/launcher.hpp"

namespace warpglass {

// For host code that works in this process's memory.
class HostLauncher : public Launcher {
 public:
  // Call before each run.
  void begin(std::stop_token stop);

  void* scratch(std::size_t bytes) override { return scratch_.next(bytes); }
  const void* upload(const void* data, std::size_t bytes) override {
    return std::memcpy(scratch(bytes), data, bytes);
  }
  void copy_to_symbol(void* symbol, const void* data, std::size_t bytes) override {
    std::memcpy(symbol, data, bytes);
  }
  void zero(void* memory, std::size_t bytes) override { std::memset(memory, 0, bytes); }
  void launch(const Launch& launch, void** arguments) override;
  void stop_if_cancelled() override { throw_if_cancelled(stop_); }

 private:
  ScratchPool<PageBuffer> scratch_;
  std::stop_token stop_;
};

// A back end that computes in host memory and is timed by the clock: the CPU, and the emulator.
class HostBackend final : public Backend {
 public:
  HostBackend(BackendInfo info, std::unique_ptr<HostLauncher> launcher)
      : Backend(std::move(info)), launcher_(std::move(launcher)) {}

  Computed compute(const Plan& plan, Pixel poison, const std::stop_token& stop) override;
  Samples time(const Plan& plan, Method method, const Effort& effort, const std::stop_token& stop) override;
  std::shared_ptr<Pipeline> make_pipeline(const std::vector<std::shared_ptr<const Plan>>& stages) override;

 private:
  std::unique_ptr<HostLauncher> launcher_;
};

}  // namespace warpglass
