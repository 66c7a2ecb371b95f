#pragma once

#include <atomic>
#include <stop_token>

#include "core/base/failure.hpp"

namespace warpglass {

inline void throw_if_cancelled(const std::stop_token& stop) {
  if (stop.stop_requested()) fail(Cause::cancelled, "Cancelled.");
}

// How far a long task has come, and the way to stop it. The default one reports to nobody.
struct Progress {
  std::stop_token stop{};
  std::atomic<float>* share = nullptr;

  void note(double done, double total) const {
    if (share != nullptr) *share = static_cast<float>(done / total);
  }
  // The same, and throws once the task is cancelled.
  void report(double done, double total) const {
    note(done, total);
    throw_if_cancelled(stop);
  }
};

}  // namespace warpglass
