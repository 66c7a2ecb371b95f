// A block's threads run one after another as a plain loop. Only when one has to wait do the others get
// fibers: the waiting thread stays on the host stack and schedules them from inside its wait.
#include "cuda/emulator/block_runner.hpp"

#include <array>
#include <atomic>
#include <bit>
#include <boost/context/fiber.hpp>
#include <deque>
#include <vector>

#include "core/base/failure.hpp"
#include "core/base/page_buffer.hpp"
#include "cuda/dialect/emulator_hooks.hpp"
#include "cuda/emulator/fiber_stacks.hpp"

namespace warpglass::emulator {
namespace {

using boost::context::fiber;

// More than any launch is allowed.
constexpr std::size_t most_shared_bytes = 256U << 10U;

std::atomic<std::size_t> fiber_count{0};

struct Thread {
  fiber context;  // empty for the thread on the host stack
  Dim3 index;
  unsigned warp_mask = 0;
  const WarpValues* answer = nullptr;
};

struct Warp {
  unsigned live = 0;
  unsigned waiting = 0;
  WarpValues offered;
  // Each lane that can lead a group has its own answer, so that two groups of one warp do not share one.
  std::array<WarpValues, warp_size> answers;
};

class Block {
 public:
  void run(const Launch& launch, void* arguments) {
    kernel_ = reinterpret_cast<void (*)(void*)>(const_cast<void*>(launch.kernel));
    arguments_ = arguments;
    count_ = static_cast<unsigned>(launch.block.count());
    next_ = 0;
    cooperative_ = false;
    try {
      run_unstarted_threads();
      while (cooperative_ && live_ > 0) run_one_other();
    } catch (...) {
      abandon();
      throw;
    }
  }

  void barrier() {
    become_cooperative();
    at_barrier_.push_back(current_);
    release_barrier();
    wait();
  }

  const WarpValues& exchange(unsigned mask, std::uint64_t value) {
    become_cooperative();
    const unsigned self = current_;
    Warp& warp = warps_[self / warp_size];
    warp.offered.values[self % warp_size] = value;
    warp.waiting |= 1U << self % warp_size;
    threads_[self].warp_mask = mask | 1U << self % warp_size;
    release_lanes(self);
    wait();
    return *threads_[self].answer;
  }

 private:
  void run_unstarted_threads() {
    Dim3 index = index_in(blockDim, next_);
    while (next_ < count_) {
      const unsigned self = current_ = next_++;
      threadIdx = index;
      kernel_(arguments_);
      if (cooperative_) retire(self);
      if (next_ != self + 1) {
        index = index_in(blockDim, next_);  // others started while this one waited
      } else if (++index.x == blockDim.x) {
        index.x = 0;
        if (++index.y == blockDim.y) index = {0, 0, index.z + 1};
      }
    }
  }

  // Sets up what waiting needs. Every thread before the current one has already returned.
  void become_cooperative() {
    if (cooperative_) return;
    cooperative_ = true;
    live_ = count_ - current_;
    if (threads_.size() < count_) {
      threads_.resize(count_);
      warps_.resize((count_ + warp_size - 1) / warp_size);
    }
    for (Warp& warp : warps_) warp.live = warp.waiting = 0;
    for (unsigned id = current_; id < count_; ++id) warps_[id / warp_size].live |= 1U << id % warp_size;
  }

  void retire(unsigned id) {
    --live_;
    Warp& warp = warps_[id / warp_size];
    warp.live &= ~(1U << id % warp_size);
    for (unsigned lanes = warp.waiting; lanes != 0; lanes &= warp.waiting & (lanes - 1)) {
      release_lanes(id - id % warp_size + static_cast<unsigned>(std::countr_zero(lanes)));
    }
    release_barrier();
  }

  void release_barrier() {
    if (at_barrier_.size() != live_) return;
    ready_.insert(ready_.end(), at_barrier_.begin(), at_barrier_.end());
    at_barrier_.clear();
  }

  void release_lanes(unsigned id) {
    Warp& warp = warps_[id / warp_size];
    const unsigned group = threads_[id].warp_mask & warp.live;
    if ((warp.waiting & group) != group) return;
    const unsigned first = id - id % warp_size;
    // A lane that waits with another mask is at another instruction, and will come to this one later.
    for (unsigned lanes = group; lanes != 0; lanes &= lanes - 1) {
      if ((threads_[first + static_cast<unsigned>(std::countr_zero(lanes))].warp_mask & warp.live) != group)
        return;
    }
    WarpValues& answer = warp.answers[static_cast<unsigned>(std::countr_zero(group))];
    answer = warp.offered;
    answer.lanes = group;
    warp.waiting &= ~group;
    // The leader resumes last, so all have read the answer before it can lead another group.
    for (unsigned lanes = group; lanes != 0; lanes &= lanes - 1) {
      const unsigned member = first + static_cast<unsigned>(std::countr_zero(lanes));
      threads_[member].answer = &answer;
      ready_.push_front(member);
    }
  }

  void wait() {
    const unsigned self = current_;
    threads_[self].index = threadIdx;
    if (scheduler_) {
      scheduler_ = std::move(scheduler_).resume();
    } else {
      while (ready_.empty() || ready_.front() != self) run_one_other();
      ready_.pop_front();
    }
    current_ = self;
    threadIdx = threads_[self].index;
  }

  // On the host stack: resumes a thread that may go on, or starts those that have not begun.
  void run_one_other() {
    fiber other;
    if (!ready_.empty()) {
      other = std::move(threads_[ready_.front()].context);
      ready_.pop_front();
    } else if (next_ < count_) {
      other = new_fiber();
    } else {
      fail(Cause::failed, Detail::deadlock,
           "In block ({}, {}, {}), threads wait for each other at different barriers or warp operations.",
           blockIdx.x, blockIdx.y, blockIdx.z);
    }
    other = std::move(other).resume();
    if (other) threads_[current_].context = std::move(other);
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

  fiber new_fiber() {
    fiber_count.fetch_add(1, std::memory_order_relaxed);
    return {std::allocator_arg, FiberStacks::Allocator{&stacks_}, [this](fiber&& scheduler) {
              scheduler_ = std::move(scheduler);
              try {
                run_unstarted_threads();
              } catch (const std::exception&) {
                error_ = std::current_exception();
              }
              return std::move(scheduler_);
            }};
  }

  // Destroying a waiting fiber unwinds its stack.
  void abandon() {
    for (Thread& thread : threads_) thread.context = {};
    ready_.clear();
    at_barrier_.clear();
  }

  void (*kernel_)(void*) = nullptr;
  void* arguments_ = nullptr;
  unsigned count_ = 0;
  unsigned next_ = 0;
  unsigned current_ = 0;

  bool cooperative_ = false;
  unsigned live_ = 0;
  FiberStacks stacks_;
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  std::vector<unsigned> at_barrier_;
  std::deque<unsigned> ready_;
  fiber scheduler_;  // set while a fiber runs
  std::exception_ptr error_;
};

thread_local Block block;

}  // namespace

constinit thread_local Dim3 threadIdx;
constinit thread_local Dim3 blockIdx;
constinit thread_local Dim3 blockDim;
constinit thread_local Dim3 gridDim;

void run_blocks(const Launch& launch, void** arguments, std::size_t first, std::size_t last) {
  gridDim = launch.grid;
  blockDim = launch.block;
  for (std::size_t i = first; i < last; ++i) {
    blockIdx = index_in(launch.grid, i);
    block.run(launch, arguments[0]);
  }
}

std::size_t fibers_started() { return fiber_count; }

void block_barrier() { block.barrier(); }

const WarpValues& warp_exchange(unsigned mask, std::uint64_t value) { return block.exchange(mask, value); }

void* dynamic_shared_memory() {
  thread_local const PageBuffer memory(most_shared_bytes);
  return memory.data();
}

void trap() {
  fail(Cause::failed, "The kernel trapped in thread ({}, {}, {}) of block ({}, {}, {}).", threadIdx.x,
       threadIdx.y, threadIdx.z, blockIdx.x, blockIdx.y, blockIdx.z);
}

}  // namespace warpglass::emulator
