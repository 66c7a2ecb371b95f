// The one header that a kernel file includes. It lets the same source build with a CUDA compiler and
// with the host compiler for the emulator; no other file asks which compiler is reading it.
#pragma once

#include "core/model/launcher.hpp"

#ifdef __CUDACC__
#define WARPGLASS_BACKEND "cuda"
#else
#include "cuda/dialect/emulated_cuda.hpp"
#define WARPGLASS_BACKEND "emulator"
#endif

#include "cuda/dialect/indexing.cuh"

// Everything here has internal linkage: the two builds of a file define the same names differently.
namespace {

using warpglass::Footprint;
using warpglass::Kind;

// The launch's third argument: `extern __shared__ T name[]`, which g++ cannot spell.
template <class T>
__device__ inline T* dynamic_shared() {
#ifdef __CUDACC__
  extern __shared__ uint4 dynamic_shared_memory[];
  return reinterpret_cast<T*>(dynamic_shared_memory);
#else
  return static_cast<T*>(warpglass::emulator::dynamic_shared_memory());
#endif
}

// For VariantSpec::steps: a kernel that visits the whole square around each pixel.
[[maybe_unused]] inline double steps_for_square(const warpglass::Work& work) {
  const int side = 2 * warpglass::radius_of(work) + 1;
  return side * side;
}

// For VariantSpec::steps: a product in which a load from global memory serves this many multiplications.
template <int Uses>
double steps_for_product(const warpglass::Work& work) {
  return 1 + 2 * work.setting("n") / Uses;
}

// For VariantSpec::rules: a kernel that uses only x of its block and its grid.
[[maybe_unused]] constexpr warpglass::LaunchRules only_x(unsigned multiple = 1, unsigned least = 1) {
  return {{least, 1, 1}, {~0U, 1, 1}, {~0U, 1, 1}, multiple};
}

// kernel<<<grid, block>>>(values...) from inside a kernel; the parent does not wait for it. Returns whether
// there was room for it. Only files in cuda/nested may call this: they are linked with the device runtime.
template <class... Parameters, class... Values>
__device__ bool launch_child([[maybe_unused]] void (*kernel)(Parameters...), [[maybe_unused]] dim3 grid,
                             [[maybe_unused]] dim3 block, [[maybe_unused]] Values... values) {
#ifdef __CUDACC_RDC__
  kernel<<<grid, block, 0, cudaStreamFireAndForget>>>(values...);
  return cudaGetLastError() == cudaSuccess;
#elif defined(__CUDACC__)
  return false;
#else
  auto thread = [=] { kernel(values...); };
  warpglass::emulator::queue_child(
      {"child",
       {grid.x, grid.y, grid.z},
       {block.x, block.y, block.z},
       0,
       reinterpret_cast<const void*>(+[](void* call) { (*static_cast<decltype(thread)*>(call))(); })},
      &thread, sizeof thread);
  return true;
#endif
}

// Launches a kernel as it is. The kernel is a template argument, so that probe.cuh can wrap it instead.
struct Direct {
  template <auto Kernel, class... Parameters>
  static void launch(warpglass::Launcher& launcher, warpglass::Launch launch, Parameters... values) {
#ifdef __CUDACC__
    void* arguments[] = {static_cast<void*>(&values)..., nullptr};
    launch.kernel = reinterpret_cast<const void*>(Kernel);
    launcher.launch(launch, arguments);
#else
    warpglass::emulator::launch_threads<Kernel>(launcher, launch, values...);
#endif
  }
};

// Converts the arguments to the kernel's own parameter types.
template <auto Kernel, class Signature = decltype(Kernel)>
struct KernelEntry;

template <auto Kernel, class... Parameters>
struct KernelEntry<Kernel, void (*)(Parameters...)> {
  template <class Way>
  static void launch(warpglass::Launcher& launcher, const warpglass::Launch& launch, Parameters... values) {
    Way::template launch<Kernel, Parameters...>(launcher, launch, values...);
  }
};

struct Config {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  // The pixels that a block covers, if that is not given by its shape. In a product, z is the tile's depth.
  dim3 tile{0, 0};
  // A launch before the main one, with a block and a grid of its own.
  bool prepares = false;
};

// A job as a kernel file's launch function sees it.
template <class Way>
class JobOf {
 public:
  JobOf(warpglass::Launcher& launcher, const warpglass::Work& work)
      : in(static_cast<const uchar4*>(work.input)),
        out(static_cast<uchar4*>(work.output)),
        in_words(static_cast<const unsigned*>(work.input)),
        out_words(static_cast<unsigned*>(work.output)),
        width(work.width),
        height(work.height),
        block(work.block.x, work.block.y, work.block.z),
        multiprocessors(work.multiprocessors),
        launcher_(&launcher),
        work_(&work) {}

  const uchar4* in;
  uchar4* out;
  // The same buffers, a pixel packed in each word.
  const unsigned* in_words;
  unsigned* out_words;
  int width;
  int height;
  dim3 block;
  int multiprocessors;

  template <class T>
  [[nodiscard]] const T* input() const {
    return static_cast<const T*>(work_->input);
  }
  template <class T>
  [[nodiscard]] T* output() const {
    return static_cast<T*>(work_->output);
  }
  // Any of the operation's inputs and outputs, by its name.
  template <class T>
  [[nodiscard]] T* buffer(const char* name) const {
    return static_cast<T*>(work_->buffer(name));
  }
  [[nodiscard]] const warpglass::Work& work() const { return *work_; }
  [[nodiscard]] int setting(const char* name) const { return static_cast<int>(work_->setting(name)); }
  [[nodiscard]] int pixels() const { return width * height; }
  [[nodiscard]] unsigned block_threads() const { return block.x * block.y * block.z; }

  // The user's grid if there is one, and this one otherwise.
  [[nodiscard]] dim3 grid_or(unsigned x, unsigned y = 1) const {
    return work_->grid_by_hand ? dim3(work_->grid.x, work_->grid.y, work_->grid.z) : dim3(x, y);
  }

  // The user's grid, or one that covers the picture when a thread takes `across` by `down` pixels.
  [[nodiscard]] dim3 grid_of_tiles(unsigned across = 1, unsigned down = 1) const {
    return grid_or(pieces(width, block.x * across), pieces(height, block.y * down));
  }

  // As many blocks as keep every SM full, but no more than there is work for.
  [[nodiscard]] unsigned blocks_to_fill_gpu(unsigned work_items) const {
    const unsigned each = work_->threads_per_sm / (pieces(block_threads(), 32) * 32);
    const unsigned resident = multiprocessors * (each > 0 ? each : 1);
    const unsigned needed = pieces(work_items, block_threads());
    return needed < resident ? needed : resident;
  }

  template <class T>
  [[nodiscard]] T* scratch(std::size_t count) const {
    return static_cast<T*>(launcher_->scratch(count * sizeof(T)));
  }

  // cudaMalloc and cudaMemcpy, cudaMemcpyToSymbol, and cudaMemset.
  template <class T>
  [[nodiscard]] const T* upload(const T* data, std::size_t count) const {
    return static_cast<const T*>(launcher_->upload(data, count * sizeof(T)));
  }
  template <class T>
  void copy_to_symbol(T& symbol, const T& value) const {
    launcher_->copy_to_symbol(&symbol, &value, sizeof value);
  }
  template <class T>
  void zero(T* memory, std::size_t count) const {
    launcher_->zero(memory, count * sizeof(T));
  }
  // Two calls of cudaMemcpy.
  template <class T>
  void copy_to_host_and_back(T* memory, std::size_t count) const {
    launcher_->visit_host(memory, count * sizeof(T));
  }
  void report_microseconds(double time) const { launcher_->claimed_us = time; }
  [[nodiscard]] warpglass::ChildLaunches* child_launch_log() const {
    auto* log = scratch<warpglass::ChildLaunches>(1);
    launcher_->zero(log, sizeof log->count);
    launcher_->child_launches = log;
    return log;
  }
#ifdef __CUDACC__
  [[nodiscard]] cudaStream_t stream() const { return static_cast<cudaStream_t>(launcher_->stream()); }
#endif

  // Kernel<<<grid, block, shared_bytes>>>(arguments...). The user may ask for more shared memory.
  template <auto Kernel, class... Arguments>
  void launch(const char* name, Config config, Arguments... arguments) const {
    const auto needed = static_cast<unsigned>(config.shared_bytes);
    const warpglass::Launch launch{name,
                                   {config.grid.x, config.grid.y, config.grid.z},
                                   {config.block.x, config.block.y, config.block.z},
                                   needed > work_->shared_bytes ? needed : work_->shared_bytes,
                                   nullptr,
                                   {static_cast<int>(config.tile.x), static_cast<int>(config.tile.y)},
                                   0,
                                   nullptr,
                                   static_cast<int>(config.tile.z),
                                   config.prepares};
    KernelEntry<Kernel>::template launch<Way>(*launcher_, launch, arguments...);
  }

 private:
  warpglass::Launcher* launcher_;
  const warpglass::Work* work_;
};

using Job = JobOf<Direct>;

template <class AnyJob, void (*LaunchFunction)(const AnyJob&)>
bool register_kernel(const char* path, const char* backend, warpglass::VariantSpec spec) noexcept {
  spec.launch = [](warpglass::Launcher& launcher, const warpglass::Work& work) {
    LaunchFunction(AnyJob(launcher, work));
  };
  return warpglass::register_variant(path, backend, spec);
}

}  // namespace

// Ends a kernel file: its launch function, then the fields of its VariantSpec.
#define WARPGLASS_VARIANT(launch, ...)     \
  [[maybe_unused]] const bool registered = \
      register_kernel<Job, launch>(WARPGLASS_THIS_FILE, WARPGLASS_BACKEND, {__VA_ARGS__})
