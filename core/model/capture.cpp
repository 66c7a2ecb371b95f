#include "core/model/capture.hpp"

#include "core/base/text.hpp"

namespace warpglass {

std::string buffer_label(const CapturedBuffer& buffer) {
  return buffer.name.empty() ? fmt::format("the buffer of line {}", buffer.line) : printable(buffer.name);
}

}  // namespace warpglass
