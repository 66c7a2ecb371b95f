// What the stand-in CUDA runtime needs of the program. The runtime is a library of its own, because the
// program may have the real one, with the same names. Calls that a GPU would refuse throw Failure, through
// the user's code.
#pragma once

#include <utility>

#include "core/model/launcher.hpp"
#include "cuda/ptx/texture.hpp"

namespace warpglass::capture {

struct KernelAttributes {
  std::size_t shared_bytes = 0;
  std::size_t most_dynamic_shared_bytes = 0;
  unsigned most_threads = 0;
  int architecture = 0;
};

// Rows of equal length.
struct Rows {
  void* start;
  std::size_t pitch;
};

class Runtime {
 public:
  // As cudaMemcpyKind.
  enum class Direction : std::uint8_t { host_to_host, host_to_device, device_to_host, device_to_device, any };

  Runtime() = default;
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  virtual ~Runtime() = default;

  virtual void add_kernel(const void* handle, const char* symbol) = 0;
  virtual void add_variable(const void* handle, const char* symbol) = 0;
  // Its device address and its size; null if it is no variable.
  virtual std::pair<void*, std::size_t> variable(const void* handle) = 0;

  // Null if there is no room. With `for_host_too`, the host can use the same address.
  virtual void* allocate(std::size_t bytes, bool for_host_too) = 0;
  // Returns whether it was the start of an allocation.
  virtual bool release(void* memory) = 0;
  virtual void copy(Rows to, Rows from, std::size_t width, std::size_t height, Direction direction) = 0;
  virtual void fill(Rows to, int byte, std::size_t width, std::size_t height) = 0;
  virtual std::uint64_t add_texture(const ptx::Texture& texture) = 0;
  virtual void remove_texture(std::uint64_t texture) = 0;

  // Of the user's file, from which the call under way comes.
  virtual int calling_line() = 0;
  virtual void launch(const Launch& launch, void** arguments) = 0;
  virtual KernelAttributes attributes(const void* handle) = 0;
  virtual void allow_shared_memory(const void* handle, std::size_t bytes) = 0;
  [[nodiscard]] virtual int multiprocessors() const = 0;
  // The layout of cudaDeviceProp depends on the user's headers, so code that is built with them fills it in.
  virtual void describe(void* properties) = 0;
};

// The library's one function that is not CUDA's.
inline constexpr const char* attach_function = "warpglass_attach";
using Attach = void (*)(Runtime*);

}  // namespace warpglass::capture
