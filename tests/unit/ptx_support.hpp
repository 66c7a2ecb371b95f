#pragma once

#include <span>

#include "core/base/failure.hpp"
#include "cuda/ptx/grid.hpp"
#include "cuda/ptx/program.hpp"

namespace warpglass::test {

// Runs the kernel `k`, whose parameters are pointers to the buffers.
template <class Word>
void interpret(const std::string& text, Dim3 grid, Dim3 block,
               std::initializer_list<std::span<Word>> buffers) {
  ptx::Memory memory;
  ptx::Program program(text, "", memory);
  std::vector<std::uint64_t> addresses;
  for (const std::span<Word> buffer : buffers)
    addresses.push_back(memory.map(Space::scratch, "", buffer.data(), buffer.size_bytes()).address);
  std::vector<void*> arguments;
  arguments.reserve(addresses.size());
  for (std::uint64_t& address : addresses) arguments.push_back(&address);
  ptx::Grid launch(program.kernel(*program.find_kernel("k")), memory, {"k", grid, block}, arguments.data());
  launch.most_steps_in_block = 1e7;
  launch.run();
}

}  // namespace warpglass::test
