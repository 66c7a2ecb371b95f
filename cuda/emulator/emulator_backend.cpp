#include "cuda/emulator/emulator_backend.hpp"

#include <algorithm>

#include <mutex>
#include <utility>

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "cuda/dialect/emulator_hooks.hpp"
#include "cuda/emulator/block_runner.hpp"

namespace warpglass {

namespace {

struct Child {
  Launch launch;
  std::vector<std::max_align_t> call;
};

std::mutex children_mutex;
std::vector<Child> children;

// A generation at a time, and each child on one core.
void run_children(Launcher& launcher) {
  while (!children.empty()) {
    std::vector<Child> generation = std::exchange(children, {});
    parallel_for(generation.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
      launcher.stop_if_cancelled();
      void* call = generation[i].call.data();
      emulator::run_blocks(generation[i].launch, &call, 0,
                           static_cast<std::size_t>(generation[i].launch.grid.count()));
    });
  }
}

}  // namespace

void emulator::queue_child(const Launch& launch, const void* call, std::size_t bytes) {
  Child child{launch, std::vector<std::max_align_t>(bytes / sizeof(std::max_align_t) + 1)};
  std::memcpy(child.call.data(), call, bytes);
  const std::scoped_lock lock(children_mutex);
  children.push_back(std::move(child));
}

void run_in_parallel(const Launch& launch, void** arguments, Launcher& launcher) {
  children.clear();  // of a launch that was cancelled
  const auto blocks = static_cast<std::size_t>(launch.grid.count());
  // Enough threads to outweigh the hand-over, and enough pieces to balance and to cancel promptly.
  const std::size_t grain = std::min(static_cast<std::size_t>(16'384 / launch.block.count()), blocks / 64);
  parallel_for(blocks, grain, [&](std::size_t first, std::size_t last) {
    // Blocks that have been handed out must run, since later ones may be waiting for them.
    emulator::run_blocks(launch, arguments, first, last);
    launcher.stop_if_cancelled();
  });
  run_children(launcher);
}

BackendInfo describe_emulator() {
  return {.name = "emulator",
          .processor = Processor::emulated_gpu,
          .device = "CUDA emulator on " + counted(thread_count(), "CPU thread"),
          .details = "the launch limits of compute capability 7.5",
          .limits = {.shared_bytes = 64 * 1024, .multiprocessors = 16, .steps_in_job = 1e9 * thread_count()}};
}

void add_emulator_backend(Backends& backends) {
  backends.add(std::make_unique<HostBackend>(describe_emulator(), std::make_unique<EmulatorLauncher>()));
}

}  // namespace warpglass
