#pragma once

#include <atomic>
#include <mutex>

#include "cuda/capture/program/capture_log.hpp"
#include "cuda/capture/program/heap_blocks.hpp"

namespace warpglass::capture {

// What a program's threads share with the one that waits for them.
struct RunState {
  // It is held throughout each CUDA call, and guards the log and the device.
  std::recursive_timed_mutex mutex;
  CaptureLog log;
  HeapBlocks heap;
  std::atomic<std::uint64_t> calls{0};
  std::atomic<bool> has_ended{false};
  // Tells the parent how far it has come, unless that was done a moment ago. It needs the mutex.
  std::function<void()> publish;

  // Nothing is unwound, since the program's code does not expect an exception from CUDA.
  [[noreturn]] void end();
};

// With an H100's numbers.
inline constexpr Limits program_limits{.shared_bytes = 232'448, .multiprocessors = 132};

}  // namespace warpglass::capture
