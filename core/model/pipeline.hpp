#pragma once

#include "core/model/backend.hpp"

namespace warpglass {

// Ways to run a chain on a GPU, to compare with the plain one: one stream, and one copy in each direction.
struct ChainSwitches {
  bool copy_back = false;  // to the host and up again, after each stage
  bool streams = false;    // one frame's copies overlap another's kernels
  bool graph = false;      // a frame's launches are one CUDA graph
  bool operator==(const ChainSwitches&) const = default;
};

struct PipelineRun {
  std::vector<Computed> stages{};
  std::vector<double> kernel_us{};
  double upload_us = 0;
  double download_us = 0;
};

// Runs plans one after another, each on the output of the one before, for any number of frames of one size.
class Pipeline {
 public:
  Pipeline() = default;
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  virtual ~Pipeline() = default;

  // The stages that are not `wanted` may give no outputs. Unwritten pixels hold first_poison.
  virtual PipelineRun run(const Image& frame, const std::vector<bool>& wanted,
                          const std::stop_token& stop) = 0;
  // For each frame of many, copies included. Zero where the switches mean nothing.
  virtual double frame_us(const Image& /*frame*/, ChainSwitches /*switches*/) { return 0; }
};

}  // namespace warpglass
