// NPP, cuBLAS, cuFFT and cuSPARSE are large and may be absent, so the program loads
// them when they are first used.
#pragma once

#include <initializer_list>

namespace warpglass::gpu {

// `files` in order of loading, such as "libnppc.so.13". Null if they load; otherwise
// why not.
const char* why_not_loaded(const char* library,
                           std::initializer_list<const char*> files);

// From any library that is loaded. Fails if none has it.
void* find_symbol(const char* name);

// Fails unless a library call's status is zero, or above zero where that is a warning.
void check_status(const char* function, int status, bool positive_is_warning);

}  // namespace warpglass::gpu

#define WARPGLASS_TEXT_OF(x) #x
#define WARPGLASS_VERSIONED(file, major) file "." WARPGLASS_TEXT_OF(major)

// Calls a function of a loaded library, with the type that its header declares.
#define WARPGLASS_CALL(function, ...)                                            \
  [&] {                                                                          \
    static auto* const call = reinterpret_cast<decltype(&(function))>(           \
        warpglass::gpu::find_symbol(#function));                                 \
    warpglass::gpu::check_status(#function, static_cast<int>(call(__VA_ARGS__)), \
                                 #function[0] == 'n');                           \
  }()
