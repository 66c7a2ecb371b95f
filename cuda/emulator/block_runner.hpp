#pragma once

#include <cstddef>

#include "core/model/launcher.hpp"

namespace warpglass::emulator {

// Runs blocks [first, last) of a launch, in the grid's row-major order, on the calling thread.
void run_blocks(const Launch& launch, void** arguments, std::size_t first, std::size_t last);

// Fibers started by all threads so far. Only kernels that wait at a barrier or a warp operation need any.
std::size_t fibers_started();

}  // namespace warpglass::emulator
