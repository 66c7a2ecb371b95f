#include "cuda/library/shared_library.hpp"

#include <map>
#include <mutex>
#include <string>

#include "core/base/dynamic_library.hpp"
#include "core/base/failure.hpp"
#include "cuda/toolkit/toolkit.hpp"

namespace warpglass::gpu {

const char* why_not_loaded(const char* library,
                           std::initializer_list<const char*> files) {
  static std::mutex mutex;
  static std::map<std::string, std::string> reasons;
  const std::scoped_lock lock(mutex);
  for (const char* file : files) {
    const auto [entry, is_new] = reasons.try_emplace(file);
    if (is_new && find_toolkit().open_library(file) == nullptr) {
      entry->second = fmt::format(
          "{} is not installed: {} did not load. `warpglass setup --libraries` downloads it.",
          library, file);
    }
    if (!entry->second.empty()) return entry->second.c_str();
  }
  return nullptr;
}

void* find_symbol(const char* name) {
  void* symbol = find_function(nullptr, name);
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
