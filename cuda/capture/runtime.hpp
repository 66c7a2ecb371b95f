// What the stand-in CUDA runtime needs of the program. The runtime is a library of its own, because the
// program may have the real one, with the same names. Calls that a GPU would refuse throw Failure.
#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "core/model/launcher.hpp"
#include "core/model/memory_kind.hpp"
#include "cuda/ptx/texture.hpp"

namespace warpglass::capture {

// As cudaError_t.
// NOLINTNEXTLINE(performance-enum-size): it is an int in CUDA's interface
enum Error : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  invalid_pitch = 12,
  invalid_symbol = 13,
  invalid_direction = 21,
  invalid_device = 101,
  invalid_handle = 400,
  illegal_state = 401,
  illegal_address = 700,
  failed_assertion = 710,
  already_registered = 712,
  not_registered = 713,
  misaligned_address = 716,
  launch_failure = 719,
  cooperative_launch_too_large = 720,
  not_while_capturing = 900,
  capture_invalidated = 901,
};

// The host, a stream or an event. Work on one happens in order.
using Timeline = std::uint64_t;
inline constexpr Timeline host_timeline = 0;
inline constexpr Timeline default_stream = 1;

struct KernelAttributes {
  std::size_t shared_bytes = 0;
  std::size_t most_dynamic_shared_bytes = 0;
  unsigned most_threads = 0;
  int architecture = 0;
  std::vector<std::size_t> parameter_bytes{};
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
  // The host reaches it through the pointer that the handle points to.
  virtual void add_managed_variable(void** handle, const char* symbol) = 0;
  // Its device address and its size; null if it is no variable.
  virtual std::pair<void*, std::size_t> variable(const void* handle) = 0;

  // Every call that can fail goes through this. A kernel's file gets the Failure itself, and a whole program
  // the error that a GPU would give.
  virtual Error call(const char* /*name*/, const std::function<Error()>& body) { return body(); }
  virtual void note_error_seen() {}
  // Ends the run.
  [[noreturn]] virtual void lacks(const char* what) = 0;

  // Launches and copies end before they return. These only tell in which order a GPU would be free to run
  // them.
  virtual void use_stream(Timeline /*stream*/) {}
  virtual void order(Timeline /*earlier*/, Timeline /*later*/) {}
  virtual void forget(Timeline /*event*/) {}

  // Null if there is no room. `row_bytes` is zero unless it is pitched.
  virtual void* allocate(std::size_t bytes, MemoryKind kind, std::size_t row_bytes) = 0;
  // Returns whether it was the start of an allocation.
  virtual bool release(void* memory) = 0;
  virtual void release_all() {}
  // Pins the host's own memory, or with no bytes lets it go. Returns whether that changed anything.
  virtual bool pin(void* memory, std::size_t bytes) = 0;
  // Nothing for the host's own memory.
  virtual std::optional<MemoryKind> kind_of(const void* memory) = 0;
  virtual std::size_t bytes_in_use() = 0;
  // The host's view of device memory that a library's call is about to read or write.
  virtual void* library_access(const void* memory, std::size_t bytes, bool writing) = 0;
  virtual void* find_in_openblas(const char* function) = 0;
  virtual void copy(Rows to, Rows from, std::size_t width, std::size_t height, Direction direction) = 0;
  virtual void fill(Rows to, int byte, std::size_t width, std::size_t height) = 0;
  virtual std::uint64_t add_texture(const ptx::Texture& texture) = 0;
  virtual void remove_texture(std::uint64_t texture) = 0;

  // Of the user's file, from which the call under way comes.
  virtual int calling_line() = 0;
  virtual void launch(const Launch& launch, void** arguments, bool cooperative) = 0;
  virtual KernelAttributes attributes(const void* handle) = 0;
  virtual void allow_shared_memory(const void* handle, std::size_t bytes) = 0;
  [[nodiscard]] virtual int multiprocessors() const = 0;
  [[nodiscard]] virtual std::size_t most_shared_bytes() const = 0;
  // The layout of cudaDeviceProp depends on the user's headers, so code that is built with them fills it in.
  virtual void describe(void* properties) = 0;
};

// The library's one function that is not CUDA's.
inline constexpr const char* attach_function = "warpglass_attach";
using Attach = void (*)(Runtime*);

}  // namespace warpglass::capture
