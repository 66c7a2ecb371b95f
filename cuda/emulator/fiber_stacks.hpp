#pragma once

#include <boost/context/stack_context.hpp>
#include <vector>

#include "core/base/page_buffer.hpp"

namespace warpglass::emulator {

// Stacks for one host thread's fibers, reused from block to block. Only touched pages take memory.
class FiberStacks {
 public:
  FiberStacks() = default;
  FiberStacks(const FiberStacks&) = delete;
  FiberStacks& operator=(const FiberStacks&) = delete;
  ~FiberStacks() = default;

  // The interface that Boost.Context asks for.
  struct Allocator {
    FiberStacks* stacks;
    [[nodiscard]] boost::context::stack_context allocate() const { return stacks->take(); }
    void deallocate(boost::context::stack_context& stack) const noexcept { stacks->free_.push_back(stack); }
  };

 private:
  boost::context::stack_context take();

  std::vector<PageBuffer> slabs_;
  std::vector<boost::context::stack_context> free_;
};

}  // namespace warpglass::emulator
