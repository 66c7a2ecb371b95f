#include "cuda/emulator/fiber_stacks.hpp"

#include <new>

namespace warpglass::emulator {
namespace {

// The odd cache lines stagger the stacks, whose tops would otherwise all share one cache set.
constexpr std::size_t stack_bytes = 128 * 1024 + 5 * 64;
constexpr std::size_t stacks_in_slab = 64;
constexpr std::size_t slab_bytes = stack_bytes * stacks_in_slab;

}  // namespace

boost::context::stack_context FiberStacks::take() {
  if (free_.empty()) {
    // Giving a stack back must not allocate.
    free_.reserve((slabs_.size() + 1) * stacks_in_slab);
    void* slab = slabs_.emplace_back(PageBuffer::reserve(slab_bytes)).data();
    if (slab == nullptr) throw std::bad_alloc();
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
