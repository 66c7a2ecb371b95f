#include "core/run/step_text.hpp"

#include "core/base/text.hpp"
#include "core/run/launch_check.hpp"

namespace warpglass {

std::string step_text(const Capture& capture, const CapturedStep& step) {
  const std::string buffer = step.buffers.empty() ? "memory" : buffer_label(capture.buffers[step.buffers[0]]);
  switch (step.kind) {
    case CapturedStep::Kind::allocation:
      return fmt::format("allocate {}, {}", buffer, bytes_text(step.bytes));
    case CapturedStep::Kind::release: return "free " + buffer;
    case CapturedStep::Kind::copy:
      return fmt::format("{}{}, {}", step.buffers.empty() ? "" : "copy ", printable(step.name),
                         bytes_text(step.bytes));
    case CapturedStep::Kind::fill: return fmt::format("set {}, {}", buffer, bytes_text(step.bytes));
    case CapturedStep::Kind::launch:
      return printable(step.name) +
             launch_text({"", step.grid, step.block, static_cast<unsigned>(step.bytes)});
    default: return printable(step.name);
  }
}

}  // namespace warpglass
