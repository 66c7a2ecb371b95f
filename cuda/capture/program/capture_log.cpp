#include "cuda/capture/program/capture_log.hpp"

#include <algorithm>

namespace warpglass::capture {
namespace {

// Beyond these, the last of a line stands for all that follow.
constexpr std::size_t most_steps_of_call = 16;
constexpr std::size_t most_buffers_of_line = 64;

}  // namespace

std::size_t CaptureLog::add_buffer(CapturedBuffer buffer) {
  std::vector<std::size_t>& known = buffers_by_line_[buffer.line];
  auto same = std::ranges::find_if(known, [&](std::size_t each) {
    return in_use_[each] == 0 && capture.buffers[each].bytes == buffer.bytes &&
           capture.buffers[each].name == buffer.name;
  });
  if (same == known.end() && known.size() >= most_buffers_of_line && buffer.kind != MemoryKind::variable)
    --same;
  if (same == known.end()) {
    same = known.insert(same, capture.buffers.size());
    capture.buffers.push_back(std::move(buffer));
    in_use_.push_back(0);
  }
  ++in_use_[*same];
  return *same;
}

std::size_t CaptureLog::add_step(CapturedStep step) {
  using Kind = CapturedStep::Kind;
  const auto look = [](const CapturedStep& of) {
    return std::tie(of.stream, of.buffers, of.bytes, of.grid, of.block);
  };
  Occurrence occurrence{0, step.grid, step.block, 0};
  const Kind kind = step.kind;
  std::vector<std::size_t>& known = steps_by_call_[{kind, step.line, step.name}];
  auto same =
      std::ranges::find_if(known, [&](std::size_t each) { return look(capture.steps[each]) == look(step); });
  if (same == known.end() && known.size() >= most_steps_of_call) --same;
  if (same == known.end()) {
    same = known.insert(same, capture.steps.size());
    capture.steps.push_back(std::move(step));
  } else {
    ++capture.steps[*same].repeats;
  }
  occurrence.step = static_cast<std::uint32_t>(*same);
  capture.launches += kind == Kind::launch ? 1 : 0;
  if (kind >= Kind::copy && kind <= Kind::library && capture.occurrences.size() < Capture::most_occurrences)
    capture.occurrences.push_back(occurrence);
  return *same;
}

void CaptureLog::add_finding(FindingKind kind, int line, std::string message) {
  if (std::ranges::none_of(capture.findings,
                           [&](const Finding& each) { return each.kind == kind && each.line == line; }))
    capture.findings.push_back({kind, std::move(message), line});
}

int CaptureLog::stream_number(std::uint64_t handle) {
  constexpr int most_streams = 64;
  if (handle <= 1) return 0;
  const auto known = streams_.find(handle);
  if (known != streams_.end()) return known->second;
  return streams_.size() < most_streams ? streams_[handle] = static_cast<int>(streams_.size()) + 1
                                        : most_streams;
}

}  // namespace warpglass::capture
