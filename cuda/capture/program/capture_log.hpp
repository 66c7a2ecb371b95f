#pragma once

#include <map>

#include "core/model/capture.hpp"

namespace warpglass::capture {

// Builds a capture that stays small however long the program's loops are.
class CaptureLog {
 public:
  Capture capture;

  // Each returns its place in the capture.
  std::size_t add_buffer(CapturedBuffer buffer);
  std::size_t add_step(CapturedStep step);
  void release_buffer(std::size_t buffer) { --in_use_[buffer]; }
  // One of each kind for a line.
  void add_finding(FindingKind kind, int line, std::string message);
  // Streams count from one, in the order of their first use. The default one is zero.
  int stream_number(std::uint64_t handle);

 private:
  using Call = std::tuple<CapturedStep::Kind, int, std::string>;

  std::map<Call, std::vector<std::size_t>> steps_by_call_;
  std::map<int, std::vector<std::size_t>> buffers_by_line_;
  std::vector<std::size_t> in_use_;  // by buffer
  std::map<std::uint64_t, int> streams_;
};

}  // namespace warpglass::capture
