#pragma once

#include "core/lab/snapshot.hpp"
#include "core/lab/worker.hpp"

namespace warpglass {

// Downloads a CUDA compiler in the background, once the user has accepted the offer.
class CompilerSetup {
 public:
  CompilerSetup(const Backends& backends, Snapshot& state, std::function<void()> on_installed,
                std::function<void()> wake);

  // Declining also stops a download that is under way.
  void answer(bool accepted);
  // Returns whether anything changed.
  bool update();

 private:
  const Backends* backends_;
  Snapshot* state_;
  std::function<void()> on_installed_;
  std::function<void()> wake_;
  std::mutex mutex_;
  std::string progress_;  // from the worker's thread
  Worker worker_;
};

}  // namespace warpglass
