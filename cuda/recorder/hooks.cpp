// What the compiler's instrumentation calls, in place of a sanitizer's runtime.
#include <bit>

#include "cuda/dialect/emulator_hooks.hpp"
#include "cuda/emulator/observer.hpp"

using warpglass::Use;
using warpglass::emulator::observer;

namespace {

// The latest store that had a hook.
thread_local std::uintptr_t announced = 0;
thread_local std::size_t announced_bytes = 0;

void note(std::uintptr_t address, std::size_t bytes, Use use) {
  if (observer == nullptr) return;
  if (use == Use::write) {
    announced = address;
    announced_bytes = bytes;
  } else if (address - announced < announced_bytes) {
    announced_bytes = 0;  // read again, so the next store there is another
  }
  observer->access(address, bytes, use);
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

[[gnu::used, gnu::visibility("hidden")]] void warpglass_note_bare_store(std::uintptr_t address,
                                                                        std::uint64_t site) {
  if (observer == nullptr || address - announced < announced_bytes) return;
  warpglass_site = std::bit_cast<warpglass::emulator::Site>(site);
  observer->access(address, warpglass_site.instructions, Use::write);
}

void __sanitizer_cov_trace_pc() {
  if (observer != nullptr) observer->basic_block();
}
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)

#ifdef __x86_64__
// Called between any two instructions, so it keeps every register that unoptimised code uses.
asm(R"(
  .pushsection .text
  .globl warpglass_bare_store
  .type warpglass_bare_store, @function
warpglass_bare_store:
  .cfi_startproc
  pushq %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset rbp, -16
  movq %rsp, %rbp
  .cfi_def_cfa_register rbp
  pushfq
  .irp each, rax, rcx, rdx, r8, r9, r10, r11
  pushq %\each
  .endr
  subq $128, %rsp
  andq $-16, %rsp
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movaps %xmm\n, 16*\n(%rsp)
  .endr
  call warpglass_note_bare_store
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movaps 16*\n(%rsp), %xmm\n
  .endr
  leaq -64(%rbp), %rsp
  .irp each, r11, r10, r9, r8, rdx, rcx, rax
  popq %\each
  .endr
  popfq
  popq %rbp
  .cfi_def_cfa rsp, 8
  ret
  .cfi_endproc
  .popsection
)");
#endif
