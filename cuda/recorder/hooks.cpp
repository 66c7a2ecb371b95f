// What the compiler's instrumentation calls, in place of a sanitizer's runtime.
#include "cuda/dialect/emulator_hooks.hpp"
#include "cuda/emulator/observer.hpp"

using warpglass::Use;
using warpglass::emulator::observer;

namespace {

void note(std::uintptr_t address, std::size_t bytes, Use use) {
  if (observer != nullptr) observer->access(address, bytes, use);
}

// GCC knows these to be aligned to their size, or to 8 bytes; a GPU faults if they are not.
void note_aligned(std::uintptr_t address, std::size_t bytes, Use use) {
  if (observer != nullptr && address % (bytes < 8 ? bytes : 8) != 0) observer->misaligned(address, use);
  note(address, bytes, use);
}

}  // namespace

void warpglass::emulator::note_atomic(const volatile void* address, std::size_t bytes) {
  note(reinterpret_cast<std::uintptr_t>(address), bytes, Use::atomic);
}

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage): the compiler chooses these names.
extern "C" {

constinit thread_local warpglass::emulator::Site warpglass_site;

#define WARPGLASS_HOOKS(bytes)                                                                           \
  void __asan_load##bytes##_noabort(std::uintptr_t address) { note_aligned(address, bytes, Use::read); } \
  void __asan_store##bytes##_noabort(std::uintptr_t address) { note_aligned(address, bytes, Use::write); }
WARPGLASS_HOOKS(1)
WARPGLASS_HOOKS(2)
WARPGLASS_HOOKS(4)
WARPGLASS_HOOKS(8)
WARPGLASS_HOOKS(16)

void __asan_loadN_noabort(std::uintptr_t address, std::size_t bytes) { note(address, bytes, Use::read); }
void __asan_storeN_noabort(std::uintptr_t address, std::size_t bytes) { note(address, bytes, Use::write); }
void __asan_handle_no_return() {}
void __asan_before_dynamic_init(const char* /*module*/) {}
void __asan_after_dynamic_init() {}

void __sanitizer_cov_trace_pc() {
  if (observer != nullptr) observer->basic_block();
}
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)
