#pragma once

#include "core/model/capture.hpp"

namespace warpglass {

struct Snapshot;

// The whole program that is in the editor, and the launch of it that is looked at.
struct ProgramState {
  bool is_open = false;
  bool running = false;
  bool recorded = false;  // the capture came in a lab, and nothing is built
  std::shared_ptr<const Capture> capture{};
  std::string arguments{};
  std::string input{};

  std::optional<std::size_t> step{};
  std::size_t saved = 0;  // which of the step's saved launches
  // Null unless the step is a launch whose memory was kept.
  std::shared_ptr<const ChosenLaunch> launch{};
  Image before{};
  Image after{};
  // Of a lab of its own, in which that launch runs again. Null until that is asked for.
  const Snapshot* rerun = nullptr;
};

}  // namespace warpglass
