// Linked with a whole program. It gives the child process a way in, and takes over the ways out.
#pragma once

#include <cuda_runtime_api.h>

#include "cuda/compiler/include/program_hooks.hpp"

extern "C" {

extern void* __dso_handle;
extern char** environ;
void __cxa_finalize(void* library);
int users_main(int count, char** arguments, char** environment) asm("main");

static void before_exit();

[[noreturn]] void __wrap__exit(int status) {
  before_exit();
  warpglass::module::program_ended(status);
}

[[noreturn]] void __wrap_quick_exit(int status) { __wrap__exit(status); }

// The program's own destructors run, and the child's do not.
[[noreturn]] void __wrap_exit(int status) {
  before_exit();
  __cxa_finalize(&__dso_handle);
  warpglass::module::program_ended(status);
}

__attribute__((visibility("default"))) void warpglass_run_program(int count, char** arguments) {
  __wrap_exit(users_main(count, arguments, environ));
}
}
