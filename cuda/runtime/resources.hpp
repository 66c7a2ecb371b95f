// Move-only owners of CUDA handles. Releasing one ignores errors: after a fault every call fails, and
// the fault has been reported already.
#pragma once

#include <memory>
#include <type_traits>

#include "core/model/buffer_set.hpp"
#include "cuda/runtime/cuda_error.hpp"

namespace warpglass::gpu {

template <auto Release>
struct Releaser {
  void operator()(auto* handle) const {
    if (Release(handle) != cudaSuccess) cudaGetLastError();
  }
};

template <class Handle, auto Release>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

using Stream = Owner<cudaStream_t, cudaStreamDestroy>;
using Event = Owner<cudaEvent_t, cudaEventDestroy>;

// A blocking stream stays in order with the default one, which users' host code works on.
Stream make_stream(bool blocking = false);
Event make_event();
void record(const Event& event, cudaStream_t stream);
bool has_happened(const Event& event);
double elapsed_us(const Event& start, const Event& stop);

std::size_t pixels_for_free_memory();
void* allocate_on_device(std::size_t bytes);
// Gives pageable memory where none can be pinned, as for large pictures under WSL2.
void* allocate_pinned(std::size_t bytes);
cudaError_t free_pinned(void* memory);
bool is_pinned(const void* allocated);

template <void* (*Allocate)(std::size_t), auto Release>
class Allocation {
 public:
  Allocation() = default;
  explicit Allocation(std::size_t bytes) : memory_(Allocate(bytes)), bytes_(bytes) {}

  [[nodiscard]] void* data() const { return memory_.get(); }
  [[nodiscard]] Pixel* pixels() const { return static_cast<Pixel*>(memory_.get()); }
  [[nodiscard]] std::size_t size() const { return memory_ ? bytes_ : 0; }

  // The contents are lost when the size changes.
  void resize(std::size_t bytes) {
    if (size() == bytes) return;
    memory_.reset();
    *this = Allocation(bytes);
  }

 private:
  Owner<void*, Release> memory_;
  std::size_t bytes_ = 0;
};

using DeviceBuffer = Allocation<allocate_on_device, cudaFree>;
using PinnedBuffer = Allocation<allocate_pinned, free_pinned>;

// Locks the inputs' own pages in memory, so that the GPU can fetch them without a second copy.
class PinnedInputs {
 public:
  explicit PinnedInputs(BufferSet buffers);
  [[nodiscard]] const BufferSet& buffers() const { return buffers_; }
  // False where that was refused. Copies still work, more slowly.
  [[nodiscard]] bool is_pinned() const { return pin_ != nullptr; }

 private:
  BufferSet buffers_;
  Owner<void*, cudaHostUnregister> pin_;
};

}  // namespace warpglass::gpu
