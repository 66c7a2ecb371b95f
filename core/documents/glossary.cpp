#include "core/documents/glossary.hpp"

#include <array>

#include "core/base/text.hpp"

namespace warpglass {
namespace {

constexpr auto terms = std::to_array<Term>({
    {"host", "The CPU and its memory."},
    {"device", "The GPU and its memory."},
    {"kernel", "A function that runs on the GPU, once in every thread of a launch."},
    {"launch", "Starting a kernel on a grid of threads: kernel<<<grid, block>>>(...)."},
    {"thread", "One run of a kernel, with an index and variables of its own."},
    {"block", "Up to 1,024 threads on one SM, which can share memory and wait for each other."},
    {"grid", "All the blocks of a launch. They run in any order."},
    {"blockIdx", "Which block of the grid a thread is in."},
    {"threadIdx", "Which thread of its block a thread is."},
    {"warp", "32 threads of a block that carry out each instruction together."},
    {"lane", "A thread's place in its warp, from 0 to 31."},
    {"SM", "Streaming multiprocessor: one of the GPU's cores. It holds many warps."},
    {"occupancy", "The warps that an SM holds, as a share of the most that it could."},
    {"wave", "As many blocks as the GPU holds at once."},
    {"latency", "How long one thing takes."},
    {"throughput", "How many things are done in a second."},
    {"sector", "32 bytes: the least that a GPU fetches from its memory."},
    {"coalescing", "Merging a warp's accesses to neighbouring addresses into few sectors."},
    {"bank", "One of shared memory's 32 parts. Each serves one word at a time."},
    {"barrier", "__syncthreads(): no thread of a block goes on until all have arrived."},
    {"atomic", "A read, a change and a write that no other thread can come between."},
    {"divergence", "Threads of a warp taking different branches, which then run in turn."},
    {"SIMD", "A CPU's vector instructions, each of which works on several numbers."},
    {"emulator", "Runs kernels on the CPU. Its results are real; its times are no GPU's."},
    {"rung", "One version of a kernel, on a ladder from the simplest to the fastest."},
    {"trap", "A kernel that is wrong or slow on purpose."},
});

}  // namespace

std::span<const Term> glossary() { return terms; }

std::string_view meaning_of(std::string_view word) {
  const std::string bare = lower_case(std::string(word.substr(0, word.find_first_of(".,:;?!'"))));
  for (const Term& term : terms) {
    if (const std::string name = lower_case(term.word); bare == name || bare == name + "s")
      return term.meaning;
  }
  return {};
}

}  // namespace warpglass
