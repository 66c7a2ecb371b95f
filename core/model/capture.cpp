#include "core/model/capture.hpp"

#include <algorithm>
#include "core/base/text.hpp"

namespace warpglass {

std::string buffer_label(const CapturedBuffer& buffer) {
  return buffer.name.empty() ? fmt::format("the buffer of line {}", buffer.line) : printable(buffer.name);
}

ChosenLaunch choose_launch(const Capture& capture, const CapturedStep& step, const SavedLaunch& saved) {
  ChosenLaunch chosen{step.name, step.line, saved, capture.buffers};
  chosen.contents.assign(capture.contents.size(), std::make_shared<const std::string>());
  std::vector<SavedBuffer>& buffers = chosen.launch.buffers;
  for (const SavedBuffer& buffer : buffers) {
    for (const std::size_t content : {buffer.before, buffer.after})
      chosen.contents[content] = capture.contents[content];
  }
  if (buffers.empty()) {
    buffers.push_back({chosen.buffers.size(), 0, chosen.contents.size(), chosen.contents.size()});
    chosen.buffers.push_back({.name = "no buffer", .bytes = 4, .type = ValueType::int32});
    chosen.contents.push_back(std::make_shared<const std::string>(4, '\0'));
  }
  const auto rank = [&](const SavedBuffer& buffer) {
    return std::tuple(buffer.before != buffer.after, buffer.is_argument, chosen.buffers[buffer.buffer].bytes);
  };
  chosen.shown = static_cast<std::size_t>(std::ranges::max_element(buffers, {}, rank) - buffers.begin());
  chosen.view = chosen.usual_view();
  return chosen;
}

BufferView ChosenLaunch::usual_view() const {
  const CapturedBuffer& buffer = buffers[launch.buffers[shown].buffer];
  return warpglass::usual_view(before().size(), buffer.type.value_or(ValueType::float32), buffer.columns);
}

}  // namespace warpglass
