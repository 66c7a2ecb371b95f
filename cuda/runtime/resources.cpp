#include "cuda/runtime/resources.hpp"

#include <mutex>
#include <set>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"

namespace warpglass::gpu {
namespace {

constexpr std::align_val_t pageable_alignment{4096};
std::mutex pageable_mutex;
std::set<const void*> pageable_buffers;  // that stand in for pinned ones

// Only a fault of the GPU is a failure. Ordinary memory will do otherwise.
bool pinned(cudaError_t error) {
  const auto failure = attempt([&] { check(error, "pinning host memory"); });
  if (failure && failure->cause() == Cause::device_lost) throw Failure(*failure);
  return !failure;
}

}  // namespace

Stream make_stream(bool blocking) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, blocking ? cudaStreamDefault : cudaStreamNonBlocking),
        "creating a stream");
  return Stream(stream);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  return Event(event);
}

void record(const Event& event, cudaStream_t stream) {
  check(cudaEventRecord(event.get(), stream), "running a kernel");
}

bool has_happened(const Event& event) {
  const cudaError_t state = cudaEventQuery(event.get());
  if (state != cudaErrorNotReady) check(state, "running a kernel");
  return state == cudaSuccess;
}

double elapsed_us(const Event& start, const Event& stop) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "reading a timer");
  return milliseconds * 1e3;
}

std::size_t pixels_for_free_memory() {
  // Input, output, scratch, the pixel buffer and two textures.
  constexpr std::size_t bytes_for_pixel = 8 * sizeof(Pixel);
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for its free memory");
  return std::max<std::size_t>(free / bytes_for_pixel, 1);
}

void* allocate_on_device(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t error = cudaMalloc(&memory, bytes);
  if (error == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw Failure(Cause::out_of_memory,
                  fmt::format("The GPU has no memory left for another {}.", bytes_text(bytes)),
                  std::min(pixels_for_free_memory(), bytes / 8 + 1));
  }
  check(error, "allocating device memory");
  return memory;
}

void* allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  if (pinned(cudaMallocHost(&memory, bytes))) return memory;
  memory = ::operator new(bytes, pageable_alignment);
  const std::scoped_lock lock(pageable_mutex);
  pageable_buffers.insert(memory);
  return memory;
}

cudaError_t free_pinned(void* memory) {
  if (is_pinned(memory)) return cudaFreeHost(memory);
  const std::scoped_lock lock(pageable_mutex);
  pageable_buffers.erase(memory);
  ::operator delete(memory, pageable_alignment);
  return cudaSuccess;
}

bool is_pinned(const void* allocated) {
  const std::scoped_lock lock(pageable_mutex);
  return !pageable_buffers.contains(allocated);
}

PinnedInputs::PinnedInputs(BufferSet buffers) : buffers_(std::move(buffers)) {
  void* pages = const_cast<void*>(buffers_.data());
  if (pinned(cudaHostRegister(pages, buffers_.bytes(), cudaHostRegisterDefault))) pin_.reset(pages);
}

}  // namespace warpglass::gpu
