#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <vector>

#include "core/model/image.hpp"

namespace warpglass::gpu {

void fill(Pixel* pixels, std::size_t count, Pixel value, cudaStream_t stream);

// Keeps the stream busy for about this long, so that the host can queue a timed span in full before it
// starts. Otherwise the host's own delays would count as kernel time.
void hold_stream(int microseconds, cudaStream_t stream);

// Reads the whole buffer, which pushes everything else out of the cache and leaves no dirty lines.
void read_through(void* buffer, std::size_t bytes, cudaStream_t stream);

// Writes the step of %globaltimer, in nanoseconds.
void measure_timer_tick(unsigned* nanoseconds, cudaStream_t stream);

// Keeps every lane of every SM busy with arithmetic. Returns the floating-point operations.
double multiply_and_add(float* sink, int multiprocessors, cudaStream_t stream);

// Fails if the program holds no code that this GPU can run.
cudaError_t probe_kernel_image();
// Such as 75 and 90.
std::vector<int> built_architectures();

}  // namespace warpglass::gpu
