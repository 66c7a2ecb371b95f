// Allocations, copies and symbols.
#include "cuda/capture/cudart/api.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter): CUDA's
namespace warpglass::capture {
namespace {

using std::size_t;
using Direction = Runtime::Direction;

// The start of cudaPointerAttributes.
struct PointerAttributes {
  int type;
  int device;
  const void* on_device;
  const void* on_host;
};

// As cudaPitchedPtr, cudaExtent and cudaPos.
struct Pitched {
  void* memory;
  size_t pitch;
  size_t width;
  size_t height;
};
struct Extent {
  size_t x;
  size_t y;
  size_t z;
};

// As cudaMemcpy3DParms.
struct Copy3D {
  struct Side {
    void* array;
    Extent at;
    Pitched pitched;

    [[nodiscard]] Rows slice(size_t z) const {
      return {
          static_cast<char*>(pitched.memory) + ((at.z + z) * pitched.height + at.y) * pitched.pitch + at.x,
          pitched.pitch};
    }
  } from, to;
  Extent extent;
  int kind;
};

Error allocate(const char* name, void** memory, size_t bytes, MemoryKind kind, size_t row_bytes = 0) {
  return call(name, [&] {
    if (memory == nullptr) return invalid_value;
    void* made = bytes != 0 ? runtime->allocate(bytes, kind, row_bytes) : nullptr;
    *memory = made;
    return made != nullptr || bytes == 0 ? success : out_of_memory;
  });
}

Error release(void* memory, bool pinned) {
  const std::optional<MemoryKind> kind = runtime->kind_of(memory);
  return memory == nullptr || ((!kind || (kind == MemoryKind::pinned) == pinned) && runtime->release(memory))
             ? success
             : invalid_value;
}

Error fill(Rows to, int byte, size_t width, size_t height, void* stream, bool asynchronous) {
  const Error error = submit(stream, [=] { runtime->fill(to, byte, width, height); });
  const auto kind = runtime->kind_of(to.start);
  return error == success && !asynchronous && (kind == MemoryKind::pinned || kind == MemoryKind::managed)
             ? wait_for_stream(stream)
             : error;
}

Rows rows(const void* start, size_t pitch = 0) { return {const_cast<void*>(start), pitch}; }

Error copy_symbol(const char* name, const void* symbol, size_t offset, bool to_symbol, const void* other,
                  size_t bytes, int kind, void* stream, bool asynchronous) {
  return call(name, [&] {
    char* start = static_cast<char*>(runtime->variable(symbol).first);
    if (start == nullptr) return invalid_symbol;
    return copy(rows(to_symbol ? start + offset : other), rows(to_symbol ? other : start + offset), bytes, 1,
                kind, stream, asynchronous);
  });
}

}  // namespace

Error copy(Rows to, Rows from, size_t width, size_t height, int kind, void* stream, bool asynchronous) {
  if (kind < 0 || kind > static_cast<int>(Direction::any)) return invalid_direction;
  const Error error =
      submit(stream, [=] { runtime->copy(to, from, width, height, static_cast<Direction>(kind)); });
  const auto is_on_device = [](Rows side) {
    const auto found = runtime->kind_of(side.start);
    return found == MemoryKind::device || found == MemoryKind::variable;
  };
  // A copy into pageable memory is over when it returns, whatever it is called.
  const bool waits = asynchronous ? !runtime->kind_of(to.start) && !is_capturing(stream)
                                  : !is_on_device(to) || !is_on_device(from);
  return error == success && waits ? wait_for_stream(stream) : error;
}

WARPGLASS_API Error cudaMalloc(void** memory, size_t bytes) {
  return allocate(__func__, memory, bytes, MemoryKind::device);
}
WARPGLASS_API Error cudaMallocAsync(void** memory, size_t bytes, void*) {
  return allocate(__func__, memory, bytes, MemoryKind::device);
}
WARPGLASS_API Error cudaMallocManaged(void** memory, size_t bytes, unsigned) {
  return allocate(__func__, memory, bytes, MemoryKind::managed);
}
WARPGLASS_API Error cudaMallocHost(void** memory, size_t bytes) {
  return allocate(__func__, memory, bytes, MemoryKind::pinned);
}
WARPGLASS_API Error cudaHostAlloc(void** memory, size_t bytes, unsigned) {
  return allocate(__func__, memory, bytes, MemoryKind::pinned);
}

WARPGLASS_API Error cudaMallocPitch(void** memory, size_t* pitch, size_t width, size_t height) {
  *pitch = (width + 511) / 512 * 512;
  size_t bytes = 0;
  return allocate(__func__, memory, __builtin_mul_overflow(*pitch, height, &bytes) ? SIZE_MAX : bytes,
                  MemoryKind::device, *pitch);
}

WARPGLASS_API Error cudaMalloc3D(Pitched* result, Extent extent) {
  *result = {nullptr, 0, extent.x, extent.y};
  return cudaMallocPitch(&result->memory, &result->pitch, extent.x, extent.y * extent.z);
}

WARPGLASS_API Error cudaFree(void* memory) {
  return call(__func__, [&] {
    if (memory != nullptr) wait_for_device();
    return release(memory, false);
  });
}
WARPGLASS_API Error cudaFreeHost(void* memory) {
  return call(__func__, [&] {
    wait_for_device();
    return release(memory, true);
  });
}
WARPGLASS_API Error cudaFreeAsync(void* memory, void* stream) {
  return call(__func__, [&] {
    if (is_capturing(stream)) runtime->lacks("cudaFreeAsync in a graph");
    return release(memory, false);
  });
}

WARPGLASS_API Error cudaHostRegister(void* memory, size_t bytes, unsigned) {
  return call(__func__, [&] {
    if (memory == nullptr || bytes == 0) return invalid_value;
    return runtime->pin(memory, bytes) ? success : already_registered;
  });
}
WARPGLASS_API Error cudaHostUnregister(void* memory) {
  return call(__func__, [&] {
    wait_for_device();
    return runtime->pin(memory, 0) ? success : not_registered;
  });
}
WARPGLASS_API Error cudaHostGetDevicePointer(void** on_device, void* memory, unsigned) {
  return call(__func__, [&] {
    *on_device = runtime->kind_of(memory) == MemoryKind::pinned ? memory : nullptr;
    return *on_device != nullptr ? success : invalid_value;
  });
}

WARPGLASS_API Error cudaPointerGetAttributes(PointerAttributes* result, const void* memory) {
  return call(__func__, [&] {
    const std::optional<MemoryKind> kind = runtime->kind_of(memory);
    const int type = kind ? std::array{2, 1, 3, 2}[static_cast<size_t>(*kind)] : 0;
    *result = {type, kind ? 0 : -2, kind ? memory : nullptr, type != 2 ? memory : nullptr};
  });
}

// Hints, which change no result.
WARPGLASS_API Error cudaMemPrefetchAsync() { return success; }
WARPGLASS_API Error cudaMemPrefetchAsync_v2() { return success; }
WARPGLASS_API Error cudaMemAdvise() { return success; }
WARPGLASS_API Error cudaMemAdvise_v2() { return success; }
WARPGLASS_API Error cudaStreamAttachMemAsync() { return success; }

WARPGLASS_API Error cudaMemcpy(void* to, const void* from, size_t bytes, int kind) {
  return call(__func__, [&] { return copy(rows(to), rows(from), bytes, 1, kind, nullptr, false); });
}
WARPGLASS_API Error cudaMemcpyAsync(void* to, const void* from, size_t bytes, int kind, void* stream) {
  return call(__func__, [&] { return copy(rows(to), rows(from), bytes, 1, kind, stream, true); });
}
WARPGLASS_API Error cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                                 size_t height, int kind) {
  return call(__func__, [&] {
    return copy(rows(to, to_pitch), rows(from, from_pitch), width, height, kind, nullptr, false);
  });
}
WARPGLASS_API Error cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                                      size_t width, size_t height, int kind, void* stream) {
  return call(__func__, [&] {
    return copy(rows(to, to_pitch), rows(from, from_pitch), width, height, kind, stream, true);
  });
}

WARPGLASS_API Error cudaMemcpy3D(const Copy3D* what) {
  return call(__func__, [&] {
    if (what->from.array != nullptr || what->to.array != nullptr)
      runtime->lacks("cudaMemcpy3D with an array");
    Error error = success;
    for (size_t z = 0; z < what->extent.z && error == success; ++z)
      error = copy(what->to.slice(z), what->from.slice(z), what->extent.x, what->extent.y, what->kind,
                   nullptr, false);
    return error;
  });
}

WARPGLASS_API Error cudaMemset(void* memory, int byte, size_t bytes) {
  return call(__func__, [&] { return fill(rows(memory), byte, bytes, 1, nullptr, false); });
}
WARPGLASS_API Error cudaMemsetAsync(void* memory, int byte, size_t bytes, void* stream) {
  return call(__func__, [&] { return fill(rows(memory), byte, bytes, 1, stream, true); });
}
WARPGLASS_API Error cudaMemset2D(void* memory, size_t pitch, int byte, size_t width, size_t height) {
  return call(__func__, [&] { return fill(rows(memory, pitch), byte, width, height, nullptr, false); });
}
WARPGLASS_API Error cudaMemset2DAsync(void* memory, size_t pitch, int byte, size_t width, size_t height,
                                      void* stream) {
  return call(__func__, [&] { return fill(rows(memory, pitch), byte, width, height, stream, true); });
}
WARPGLASS_API Error cudaMemset3D(Pitched to, int byte, Extent extent) {
  Error error = success;
  for (size_t z = 0; z < extent.z && error == success; ++z)
    error = cudaMemset2D(Copy3D::Side{nullptr, {}, to}.slice(z).start, to.pitch, byte, extent.x, extent.y);
  return error;
}

WARPGLASS_API Error cudaGetSymbolAddress(void** address, const void* symbol) {
  return call(__func__, [&] {
    *address = runtime->variable(symbol).first;
    return *address != nullptr ? success : invalid_symbol;
  });
}
WARPGLASS_API Error cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return call(__func__, [&] {
    *bytes = runtime->variable(symbol).second;
    return *bytes != 0 ? success : invalid_symbol;
  });
}

WARPGLASS_API Error cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                                       int kind) {
  return copy_symbol(__func__, symbol, offset, true, from, bytes, kind, nullptr, false);
}
WARPGLASS_API Error cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                            int kind, void* stream) {
  return copy_symbol(__func__, symbol, offset, true, from, bytes, kind, stream, true);
}
WARPGLASS_API Error cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                         int kind) {
  return copy_symbol(__func__, symbol, offset, false, to, bytes, kind, nullptr, false);
}
WARPGLASS_API Error cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                              int kind, void* stream) {
  return copy_symbol(__func__, symbol, offset, false, to, bytes, kind, stream, true);
}

}  // namespace warpglass::capture
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter)
