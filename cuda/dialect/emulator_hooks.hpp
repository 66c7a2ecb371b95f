// What an emulated kernel needs of the emulator, which defines it.
#pragma once

#include <cstdint>
#include <typeinfo>

#include "core/model/launcher.hpp"

namespace warpglass::emulator {

[[gnu::tls_model("initial-exec")]] extern constinit thread_local Dim3 threadIdx;
[[gnu::tls_model("initial-exec")]] extern constinit thread_local Dim3 blockIdx;
[[gnu::tls_model("initial-exec")]] extern constinit thread_local Dim3 blockDim;
[[gnu::tls_model("initial-exec")]] extern constinit thread_local Dim3 gridDim;

inline unsigned thread_number() {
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
[[noreturn]] void trap();
// It runs once the launch under way has ended. `call` is copied.
void queue_child(const Launch& launch, const void* call, std::size_t bytes);

template <auto Kernel>
struct Named {};

// To the emulator, a kernel is a function that runs one thread, and its first argument is that call. The
// rest, and the name, let the interpreter make the same launch from the kernel's PTX.
template <auto Kernel, class... Parameters>
void launch_threads(Launcher& launcher, Launch launch, Parameters... values) {
  auto call = [=] { Kernel(values...); };
  void* arguments[] = {&call, static_cast<void*>(&values)...};
  launch.kernel =
      reinterpret_cast<const void*>(+[](void* thread) { (*static_cast<decltype(call)*>(thread))(); });
  launch.type_name = typeid(Named<Kernel>).name();
  launcher.launch(launch, arguments);
}

}  // namespace warpglass::emulator
