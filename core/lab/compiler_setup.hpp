#pragma once

#include "core/base/worker.hpp"
#include "core/lab/notices.hpp"

namespace warpglass {

// Downloads a CUDA compiler in the background, once the user has accepted the offer.
class CompilerSetup {
 public:
  CompilerSetup(const Services& services, const EditorState& editor, CompilerOffer& offer, Notices& notices,
                std::function<void()> on_installed, std::function<void()> wake);

  // Declining also stops a download that is under way.
  void answer(bool accepted);
  // Returns whether anything changed.
  bool update();

 private:
  const Services* services_;
  const EditorState* editor_;
  CompilerOffer* offer_;
  Notices* notices_;
  std::function<void()> on_installed_;
  std::function<void()> wake_;
  std::mutex mutex_;
  std::string progress_;  // from the worker's thread
  Worker worker_;
};

}  // namespace warpglass
