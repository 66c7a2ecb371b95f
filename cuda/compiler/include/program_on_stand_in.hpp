// Linked with a whole program that is to run on the interpreter. The linker sends its allocations here.
#pragma once

#include "cuda/compiler/include/program_support.hpp"
// It needs CUDA's types first.
#include "cuda/compiler/include/device_properties.hpp"

static void* noted(void* start, size_t bytes) {
  if (start != nullptr) warpglass::module::note_heap_block(start, bytes);
  return start;
}

extern "C" {

static void before_exit() {}

void* __real_malloc(size_t);
void* __real_calloc(size_t, size_t);
void* __real_realloc(void*, size_t);
void __real_free(void*);
// The operators new and delete.
void* __real__Znwm(size_t);
void* __real__Znam(size_t);
void __real__ZdlPv(void*);
void __real__ZdaPv(void*);

void* __wrap_malloc(size_t bytes) { return noted(__real_malloc(bytes), bytes); }
void* __wrap_calloc(size_t count, size_t bytes) { return noted(__real_calloc(count, bytes), count * bytes); }
void* __wrap_realloc(void* old, size_t bytes) { return noted(__real_realloc(noted(old, 0), bytes), bytes); }
void __wrap_free(void* start) { __real_free(noted(start, 0)); }
void* __wrap__Znwm(size_t bytes) { return noted(__real__Znwm(bytes), bytes); }
void* __wrap__Znam(size_t bytes) { return noted(__real__Znam(bytes), bytes); }
void __wrap__ZdlPv(void* start) { __real__ZdlPv(noted(start, 0)); }
void __wrap__ZdaPv(void* start) { __real__ZdaPv(noted(start, 0)); }
void __wrap__ZdlPvm(void* start, size_t) { __wrap__ZdlPv(start); }
void __wrap__ZdaPvm(void* start, size_t) { __wrap__ZdaPv(start); }
}
