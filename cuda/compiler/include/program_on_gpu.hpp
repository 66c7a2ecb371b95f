// Linked with a whole program that is to run on a GPU. The linker sends its launches and copies here, and
// each is put between two events.
#pragma once

#include <pthread.h>

#include "cuda/compiler/include/program_support.hpp"

namespace {

using warpglass::module::GpuWork;

struct Timer {
  cudaEvent_t start;
  cudaEvent_t end;
  size_t work;
};

constexpr size_t most_timers = 1024;
Timer timers[most_timers];
size_t timers_started = 0;
size_t timers_read = 0;
pthread_mutex_t timers_mutex = PTHREAD_MUTEX_INITIALIZER;
// The launch itself is made by code that the compiler gives the kernel's line.
thread_local int line_of_chevrons = 0;

void read_timer() {
  const Timer& timer = timers[timers_read++ % most_timers];
  float milliseconds = 0;
  if (cudaEventSynchronize(timer.end) == cudaSuccess &&
      cudaEventElapsedTime(&milliseconds, timer.start, timer.end) == cudaSuccess)
    warpglass::module::note_time(timer.work, milliseconds);
  cudaEventDestroy(timer.start);
  cudaEventDestroy(timer.end);
}

void read_timers() {
  cudaDeviceProp device{};
  const cudaError_t error = cudaDeviceSynchronize();
  cudaGetDeviceProperties(&device, 0);
  warpglass::module::note_gpu(device.name, error != cudaSuccess ? cudaGetErrorString(error) : nullptr);
  while (timers_read < timers_started) read_timer();
}

template <class Call>
cudaError_t timed(GpuWork work, const char* name, cudaStream_t stream, size_t bytes, Call call,
                  dim3 grid = {}, dim3 block = {}) {
  const int line =
      line_of_chevrons != 0 && work == GpuWork::launch ? line_of_chevrons : warpglass::module::calling_line();
  if (work == GpuWork::launch) line_of_chevrons = 0;
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  Timer timer{};
  if (cudaStreamIsCapturing(stream, &capture) != cudaSuccess || capture != cudaStreamCaptureStatusNone ||
      cudaEventCreate(&timer.start) != cudaSuccess || cudaEventCreate(&timer.end) != cudaSuccess)
    return call();
  cudaEventRecord(timer.start, stream);
  const cudaError_t error = call();
  cudaEventRecord(timer.end, stream);
  if (error != cudaSuccess) return error;
  pthread_mutex_lock(&timers_mutex);
  timer.work = warpglass::module::note_work(work, name, line, stream, {grid.x, grid.y, grid.z},
                                            {block.x, block.y, block.z}, bytes);
  if (timers_started - timers_read == most_timers) read_timer();
  timers[timers_started++ % most_timers] = timer;
  pthread_mutex_unlock(&timers_mutex);
  return error;
}

template <class Call>
cudaError_t timed_launch(const void* kernel, dim3 grid, dim3 block, cudaStream_t stream, Call call) {
  // Asking loads the kernel, which would otherwise count as its time.
  cudaFuncAttributes attributes;
  const char* name = "";
  if (cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess) cudaFuncGetName(&name, kernel);
  return timed(GpuWork::launch, name, stream, 0, call, grid, block);
}

}  // namespace

#define WARPGLASS_WRAP(name, parameters) \
  cudaError_t __real_##name parameters;  \
  cudaError_t __wrap_##name parameters
#define WARPGLASS_TIME(name, work, stream, bytes, parameters, arguments)                        \
  WARPGLASS_WRAP(name, parameters) {                                                            \
    return timed(GpuWork::work, #name, stream, bytes, [&] { return __real_##name arguments; }); \
  }
#define WARPGLASS_TIME_LAUNCH(name)                                                                     \
  WARPGLASS_WRAP(name, (const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,     \
                        cudaStream_t stream)) {                                                         \
    return timed_launch(kernel, grid, block, stream,                                                    \
                        [&] { return __real_##name(kernel, grid, block, arguments, shared, stream); }); \
  }

extern "C" {

// Waiting would show what the kernels have printed, which a program that ends without waiting never does.
static void before_exit() {
  warpglass::module::mute_output(true);
  read_timers();
  warpglass::module::mute_output(false);
}

WARPGLASS_WRAP(cudaDeviceReset, ()) {
  read_timers();
  return __real_cudaDeviceReset();
}

WARPGLASS_WRAP(__cudaPushCallConfiguration, (dim3 grid, dim3 block, size_t shared, cudaStream_t stream)) {
  line_of_chevrons = warpglass::module::calling_line();
  return __real___cudaPushCallConfiguration(grid, block, shared, stream);
}

WARPGLASS_TIME_LAUNCH(__cudaLaunchKernel)
WARPGLASS_TIME_LAUNCH(cudaLaunchKernel)
WARPGLASS_TIME_LAUNCH(cudaLaunchCooperativeKernel)

WARPGLASS_WRAP(cudaLaunchKernelExC, (const cudaLaunchConfig_t* shape, const void* kernel, void** arguments)) {
  return timed_launch(kernel, shape->gridDim, shape->blockDim, shape->stream,
                      [&] { return __real_cudaLaunchKernelExC(shape, kernel, arguments); });
}

WARPGLASS_WRAP(cudaMalloc, (void** memory, size_t bytes)) {
  warpglass::module::note_allocation(bytes, false);
  return __real_cudaMalloc(memory, bytes);
}

WARPGLASS_WRAP(cudaMallocManaged, (void** memory, size_t bytes, unsigned flags)) {
  warpglass::module::note_allocation(bytes, true);
  return __real_cudaMallocManaged(memory, bytes, flags);
}

WARPGLASS_TIME(cudaGraphLaunch, graph, s, 0, (cudaGraphExec_t graph, cudaStream_t s), (graph, s))
WARPGLASS_TIME(cudaMemcpy, copy, nullptr, n, (void* to, const void* from, size_t n, int kind),
               (to, from, n, kind))
WARPGLASS_TIME(cudaMemcpyAsync, copy, s, n, (void* to, const void* from, size_t n, int kind, cudaStream_t s),
               (to, from, n, kind, s))
WARPGLASS_TIME(cudaMemcpy2D, copy, nullptr, w* h,
               (void* to, size_t a, const void* from, size_t b, size_t w, size_t h, int kind),
               (to, a, from, b, w, h, kind))
WARPGLASS_TIME(cudaMemcpy2DAsync, copy, s, w* h,
               (void* to, size_t a, const void* from, size_t b, size_t w, size_t h, int kind, cudaStream_t s),
               (to, a, from, b, w, h, kind, s))
WARPGLASS_TIME(cudaMemcpy2DToArray, copy, nullptr, w* h,
               (void* to, size_t x, size_t y, const void* from, size_t b, size_t w, size_t h, int kind),
               (to, x, y, from, b, w, h, kind))
WARPGLASS_TIME(cudaMemcpyToSymbol, copy, nullptr, n,
               (const void* to, const void* from, size_t n, size_t at, int kind), (to, from, n, at, kind))
WARPGLASS_TIME(cudaMemcpyFromSymbol, copy, nullptr, n,
               (void* to, const void* from, size_t n, size_t at, int kind), (to, from, n, at, kind))
WARPGLASS_TIME(cudaMemset, fill, nullptr, n, (void* to, int byte, size_t n), (to, byte, n))
WARPGLASS_TIME(cudaMemsetAsync, fill, s, n, (void* to, int byte, size_t n, cudaStream_t s), (to, byte, n, s))
}
