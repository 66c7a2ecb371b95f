// What an emulated kernel needs of the emulator, which defines it.
#pragma once

#include <cstdint>

#include "core/model/launcher.hpp"

// On the emulator's own functions, whose accesses are not the kernel's.
#define WARPGLASS_UNSEEN __attribute__((no_sanitize_address))

namespace warpglass::emulator {

[[gnu::tls_model("initial-exec")]] extern constinit thread_local Dim3 threadIdx;
[[gnu::tls_model("initial-exec")]] extern constinit thread_local Dim3 blockIdx;
[[gnu::tls_model("initial-exec")]] extern constinit thread_local Dim3 blockDim;
[[gnu::tls_model("initial-exec")]] extern constinit thread_local Dim3 gridDim;

WARPGLASS_UNSEEN inline unsigned thread_number() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
inline int lane() { return static_cast<int>(thread_number() % warp_size); }

struct WarpValues {
  unsigned lanes = 0;  // those that took part
  std::uint64_t values[warp_size]{};
};

// Waits for every thread of the block that has not returned.
void block_barrier();
// Waits for every lane in `mask` that has not returned, and gives each of them all their values.
// The answer holds until the caller next waits.
const WarpValues& warp_exchange(unsigned mask, std::uint64_t value);
void* dynamic_shared_memory();
// Memory that stays with this host thread, and so with whichever block it is running.
void* declare_shared_memory(const char* name, std::size_t bytes);
[[noreturn]] void trap();
// It runs once the launch under way has ended. `call` is copied.
void queue_child(const Launch& launch, const void* call, std::size_t bytes);
// Only a recording build calls this.
void note_atomic(const volatile void* address, std::size_t bytes);

// What rewrite_shared_declarations() turns declarations into.
template <class T>
T& static_shared_as(const char* name) {
  return *static_cast<T*>(declare_shared_memory(name, sizeof(T)));
}
template <class T>
T& dynamic_shared_as(const char* /*name*/) {
  return *static_cast<T*>(dynamic_shared_memory());
}

// To the emulator, a kernel is a function that runs one thread, and its one argument is that call.
template <class Call>
void launch_threads(Launcher& launcher, Launch launch, Call call) {
  void* arguments[] = {&call};
  launch.kernel = reinterpret_cast<const void*>(+[](void* thread) { (*static_cast<Call*>(thread))(); });
  launcher.launch(launch, arguments);
}

}  // namespace warpglass::emulator
