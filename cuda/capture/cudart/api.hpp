// CUDA's C interface, spelt out here because a build may have no CUDA headers.
#pragma once

#include <type_traits>

#include "cuda/capture/runtime.hpp"

#define WARPGLASS_API extern "C" [[gnu::visibility("default")]]

namespace warpglass::capture {

inline Runtime* runtime = nullptr;
inline thread_local Error last_error = success;

// A body that returns nothing succeeds.
template <class Body>
Error call(const char* name, Body body) {
  const Error error = runtime->call(name, [&] {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return success;
    } else {
      return body();
    }
  });
  if (error != success) last_error = error;
  return error;
}

template <class Value>
Error give(const char* name, Value* result, std::type_identity_t<Value> value) {
  return call(name, [&] {
    if (result != nullptr) *result = value;
    return result != nullptr ? success : invalid_value;
  });
}

// Does the work now, in the stream's order, or else keeps it for the graph that the stream is captured into.
Error submit(void* stream, std::function<void()> work);
// The host waits.
Error wait_for_stream(void* stream);
void wait_for_device();
[[nodiscard]] bool is_capturing(void* stream);

Error copy(Rows to, Rows from, std::size_t width, std::size_t height, int kind, void* stream,
           bool asynchronous);
// How many of the kernel's blocks fit on one SM.
int resident_blocks(const void* kernel, int threads, std::size_t shared_bytes);

}  // namespace warpglass::capture
