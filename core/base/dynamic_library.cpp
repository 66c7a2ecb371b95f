#include "core/base/dynamic_library.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <memory>
#include <new>

namespace warpglass {

void* open_library(const std::string& file, bool global) {
  return dlopen(file.c_str(), RTLD_LAZY | (global ? RTLD_GLOBAL : RTLD_LOCAL));
}

void* open_library_in_memory(std::string_view bytes) {
  // The descriptor stays open, which keeps the libraries' names apart.
  const int file = memfd_create("library", MFD_CLOEXEC);
  if (file < 0 || write(file, bytes.data(), bytes.size()) != std::ssize(bytes)) throw std::bad_alloc();
  return dlopen(("/proc/self/fd/" + std::to_string(file)).c_str(), RTLD_NOW);
}

void* find_function(void* library, const char* name) {
  return dlsym(library != nullptr ? library : RTLD_DEFAULT, name);
}

std::string library_error() {
  const char* error = dlerror();
  return error != nullptr ? error : "no reason given";
}

std::string demangled(std::string_view symbol) {
  std::string mangled(symbol);
  if (!symbol.starts_with("_Z")) return mangled;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : mangled;
}

}  // namespace warpglass
