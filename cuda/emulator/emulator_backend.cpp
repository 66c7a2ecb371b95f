#include "cuda/emulator/emulator_backend.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "cuda/emulator/block_runner.hpp"

namespace warpglass {

void run_in_parallel(const Pass& pass, void** arguments, Launcher& launcher) {
  const auto blocks = static_cast<std::size_t>(pass.grid.count());
  // Enough threads to outweigh the hand-over, and enough pieces to balance and to cancel promptly.
  const std::size_t grain = std::min(static_cast<std::size_t>(16'384 / pass.block.count()), blocks / 64);
  parallel_for(blocks, grain, [&](std::size_t first, std::size_t last) {
    launcher.stop_if_cancelled();
    emulator::run_blocks(pass, arguments, first, last);
  });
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
