#include "cuda/library/shared_library.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <string>

#include "core/failure.hpp"

namespace warpglass::gpu {
namespace {

// The system's search first; then where the library was when this was built.
bool load(const std::string& file) {
  constexpr std::array folders{"", WARPGLASS_TOOLKIT_LIBRARIES "/",
                               WARPGLASS_NPP_LIBRARIES "/"};
  return std::ranges::any_of(folders, [&](const char* folder) {
    return dlopen((folder + file).c_str(), RTLD_LAZY | RTLD_GLOBAL) != nullptr;
  });
}

}  // namespace

const char* why_not_loaded(const char* library,
                           std::initializer_list<const char*> files) {
  static std::mutex mutex;
  static std::map<std::string, std::string> reasons;
  const std::scoped_lock lock(mutex);
  for (const char* file : files) {
    const auto [entry, is_new] = reasons.try_emplace(file);
    if (is_new && !load(file)) {
      entry->second = fmt::format(
          "{} is not installed: {} did not load. It comes with the CUDA Toolkit.",
          library, file);
    }
    if (!entry->second.empty()) return entry->second.c_str();
  }
  return nullptr;
}

void* find_symbol(const char* name) {
  void* symbol = dlsym(RTLD_DEFAULT, name);
  if (symbol == nullptr)
    fail(Cause::unavailable,
         "The installed library has no {}. A newer CUDA Toolkit has.", name);
  return symbol;
}

void check_status(const char* function, int status, bool positive_is_warning) {
  if (status < 0 || (status > 0 && !positive_is_warning))
    fail(Cause::failed, "{} refused the job, with status {}.", function, status);
}

}  // namespace warpglass::gpu
