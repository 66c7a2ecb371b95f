#include "cuda/emulator/fiber_stacks.hpp"

#include <sys/mman.h>

#include <new>

namespace warpglass::emulator {
namespace {

// The odd cache lines stagger the stacks, whose tops would otherwise all share one cache set.
constexpr std::size_t stack_bytes = 128 * 1024 + 5 * 64;
constexpr std::size_t stacks_in_slab = 64;
constexpr std::size_t slab_bytes = stack_bytes * stacks_in_slab;

}  // namespace

FiberStacks::~FiberStacks() {
  for (void* slab : slabs_) munmap(slab, slab_bytes);
}

boost::context::stack_context FiberStacks::take() {
  if (free_.empty()) {
    // Giving a stack back must not allocate.
    free_.reserve((slabs_.size() + 1) * stacks_in_slab);
    void* slab =
        mmap(nullptr, slab_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (slab == MAP_FAILED) throw std::bad_alloc();
    madvise(slab, slab_bytes, MADV_NOHUGEPAGE);
    slabs_.push_back(slab);
    for (std::size_t i = 1; i <= stacks_in_slab; ++i) {
      boost::context::stack_context& stack = free_.emplace_back();
      stack.size = stack_bytes;
      stack.sp = static_cast<char*>(slab) + i * stack_bytes;
    }
  }
  const boost::context::stack_context stack = free_.back();
  free_.pop_back();
  return stack;
}

}  // namespace warpglass::emulator
