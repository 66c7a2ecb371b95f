#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t error, const char* doing) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "CUDA failed while %s: %s\n", doing, cudaGetErrorString(error));
  exit(3);
}

template <class T>
__device__ T* dynamic_shared() {
  extern __shared__ uint4 memory[];
  return reinterpret_cast<T*>(memory);
}

// Without -rdc=true a kernel cannot launch another, and does the work itself.
template <class... Parameters, class... Values>
__device__ bool launch_child(void (*kernel)(Parameters...), dim3 grid, dim3 block, Values... values) {
#ifdef __CUDACC_RDC__
  kernel<<<grid, block, 0, cudaStreamFireAndForget>>>(values...);
  return cudaGetLastError() == cudaSuccess;
#else
  return false;
#endif
}

namespace warpglass {

struct Work {
  int width;
  int height;
  double setting(const char* name) const { return settings.at(name); }
};

int radius_of(const Work& work) { return work.setting("radius"); }

struct ChildLaunches {
  static constexpr unsigned most = 16384;
  unsigned count;
  struct {
    int left, top, side, depth;
  } tiles[most];
};

}  // namespace warpglass

struct Config {
  dim3 grid;
  dim3 block;
  size_t shared_bytes = 0;
  dim3 tile = 0;
  bool prepares = false;
};

// What a launch function is given. It is run many times, and allocates only the first time.
struct Job {
  const uchar4* in;
  uchar4* out;
  int width;
  int height;
  int multiprocessors;
  int threads_per_sm;
  const unsigned* in_words = input<unsigned>();
  unsigned* out_words = output<unsigned>();
  dim3 block = chosen_block;
  bool first_run = true;
  mutable std::vector<void*> buffers;
  mutable size_t buffers_used = 0;

  template <class T>
  const T* input() const {
    return reinterpret_cast<const T*>(in);
  }
  template <class T>
  T* output() const {
    return reinterpret_cast<T*>(out);
  }
  template <class T>
  T* buffer(const char* name) const {
    return reinterpret_cast<T*>(const_cast<char*>(input<char>()) + input_offsets.at(name));
  }
  warpglass::Work work() const { return {width, height}; }
  int setting(const char* name) const { return settings.at(name); }
  int pixels() const { return width * height; }
  unsigned block_threads() const { return block.x * block.y * block.z; }

  dim3 grid_or(unsigned x, unsigned y = 1) const { return chosen_grid.x != 0 ? chosen_grid : dim3(x, y); }
  dim3 grid_of_tiles(unsigned across = 1, unsigned down = 1) const {
    return grid_or(pieces(width, block.x * across), pieces(height, block.y * down));
  }
  unsigned blocks_to_fill_gpu(unsigned items) const {
    unsigned each = threads_per_sm / (pieces(block_threads(), 32) * 32);
    return std::min(pieces(items, block_threads()), multiprocessors * std::max(each, 1u));
  }

  template <class T>
  T* scratch(size_t count) const {
    if (first_run) check(cudaMalloc(&buffers.emplace_back(), count * sizeof(T)), "allocating");
    return static_cast<T*>(buffers[buffers_used++]);
  }
  template <class T>
  const T* upload(const T* data, size_t count) const {
    T* copy = scratch<T>(count);
    if (first_run) check(cudaMemcpy(copy, data, count * sizeof(T), cudaMemcpyHostToDevice), "uploading");
    return copy;
  }
  template <class T>
  void copy_to_symbol(T& symbol, const T& value) const {
    if (first_run) check(cudaMemcpyToSymbol(symbol, &value, sizeof value), "setting constants");
  }
  template <class T>
  void zero(T* memory, size_t count) const {
    check(cudaMemsetAsync(memory, 0, count * sizeof(T)), "clearing");
  }
  template <class T>
  void copy_to_host_and_back(T* memory, size_t count) const {
    std::vector<T> copy(count);
    check(cudaMemcpy(copy.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost), "downloading");
    check(cudaMemcpy(memory, copy.data(), count * sizeof(T), cudaMemcpyHostToDevice), "uploading");
  }
  void report_microseconds(double time) const { printf("its own stopwatch: %.1f us\n", time); }
  warpglass::ChildLaunches* child_launch_log() const {
    auto* log = scratch<warpglass::ChildLaunches>(1);
    zero(&log->count, 1);
    return log;
  }

  template <auto Kernel, class... Arguments>
  void launch(const char* name, Config config, Arguments... arguments) const {
    const size_t shared_bytes = std::max(config.shared_bytes, chosen_shared_bytes);
    // More than 48 KiB has to be asked for.
    if (first_run)
      check(cudaFuncSetAttribute(Kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes), name);
    Kernel<<<config.grid, config.block, shared_bytes>>>(arguments...);
    check(cudaGetLastError(), name);
  }
};

// Once to load the kernel, and again between two events.
void run_and_time(void (*launch)(const Job&), const uchar4* in, uchar4* out, int width, int height) {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0), "asking for the GPU");
  Job job = {in, out, width, height, device.multiProcessorCount, device.maxThreadsPerMultiProcessor};
  launch(job);
  job.first_run = false;
  job.buffers_used = 0;
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  launch(job);
  cudaEventRecord(stop);
  check(cudaEventSynchronize(stop), "running the kernel");
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, stop);
  printf("%s, one warm run: %.1f us\n", device.name, 1000 * milliseconds);
  for (void* buffer : job.buffers) cudaFree(buffer);
}
