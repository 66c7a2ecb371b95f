// What a whole program's library calls in the child process.
#pragma once

#include <cstddef>

#include "core/base/geometry.hpp"

namespace warpglass::module {

[[noreturn]] void program_ended(int status);

// The host's heap, so that a copy can be checked against its size. With no bytes, the block has gone.
void note_heap_block(void* start, std::size_t bytes);

// The rest is for a run on a GPU.
enum class GpuWork : unsigned char { launch, copy, fill, graph };

int calling_line();
void note_allocation(std::size_t bytes, bool managed);
// Returns the number by which note_time() knows it.
std::size_t note_work(GpuWork work, const char* name, int line, const void* stream, Dim3 grid, Dim3 block,
                      std::size_t bytes);
void note_time(std::size_t work, float milliseconds);
// `error` is null if the GPU has had none.
void note_gpu(const char* name, const char* error);
void mute_output(bool mute);

}  // namespace warpglass::module
