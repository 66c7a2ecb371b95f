#include "core/documents/glossary.hpp"

#include <array>

#include "core/base/text.hpp"

namespace warpglass {
namespace {

constexpr auto terms = std::to_array<Term>({
    {"host", "The CPU and its memory."},
    {"device", "The GPU and its memory."},
    {"kernel", "A function that runs on the GPU, once in every thread of a launch."},
    {"launch", "Starting a kernel on a grid: kernel<<<grid, block>>>(...)."},
    {"thread", "One run of a kernel, with its own index and its own variables."},
    {"block", "Up to 1,024 threads that can share memory and wait for each other."},
    {"grid", "All the blocks of a launch. They may run in any order."},
    {"blockIdx", "The index of a thread's block in the grid."},
    {"threadIdx", "The index of a thread in its block."},
    {"blockDim", "The size of a block, in threads."},
    {"warp", "32 threads of a block that the GPU schedules as one group."},
    {"lane", "A thread's place in its warp, from 0 to 31."},
    {"SM", "Streaming multiprocessor: a GPU core, which holds many warps."},
    {"occupancy", "The warps that an SM holds, as a share of its maximum."},
    {"wave", "As many blocks as the GPU holds at once."},
    {"latency", "The time that one task takes."},
    {"throughput", "The number of tasks that are finished per second."},
    {"register", "The fastest storage of an SM. It holds a thread's own variables."},
    {"global memory", "The GPU's main memory. It is large and slow, and all threads reach it."},
    {"shared memory", "A small, fast memory. Each block has its own."},
    {"sector", "32 bytes: the smallest piece that a GPU reads from its memory."},
    {"coalescing", "Merging a warp's neighbouring accesses into few sectors."},
    {"bank", "One of shared memory's 32 parts. Each serves one word at a time."},
    {"tile", "The part of a picture or a matrix that a block works on."},
    {"halo", "The cells around a tile that are needed to compute its edge."},
    {"barrier", "__syncthreads(): a block's threads wait until all have arrived."},
    {"race", "Threads use one place in no fixed order, and one of them writes."},
    {"atomic", "A read, a change and a write that no other thread can interrupt."},
    {"shuffle", "An instruction that reads a value from another lane of the warp."},
    {"divergence", "A warp's threads take different branches, which run in turn."},
    {"coarsening", "Giving each thread more elements, so that fewer threads are needed."},
    {"stencil", "Computing each cell from a fixed pattern of its neighbours."},
    {"reduction", "Combining many values into one, such as their sum or the largest."},
    {"scan", "Computing all running totals of an array, also called prefix sums."},
    {"CSR", "Compressed sparse rows: a format that leaves out a matrix's zeros."},
    {"stream", "A queue of copies and launches that the GPU does in order."},
    {"pinned", "Host memory that stays in place, so the GPU can copy it directly."},
    {"PTX", "The assembly language that the CUDA compiler makes from a kernel."},
    {"SIMD", "Single instruction, multiple data: a CPU's vector instructions."},
    {"emulator", "It runs kernels on the CPU. Its times say nothing about a GPU."},
    {"rung", "One version of a kernel, in a series from simplest to most tuned."},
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
