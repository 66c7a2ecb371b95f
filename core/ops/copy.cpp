#include "core/image.hpp"
#include "core/operation.hpp"

namespace warpglass {
namespace {

void copy(Launcher& /*host*/, const Work& work) {
  const auto* in = static_cast<const Pixel*>(work.input);
  auto* out = static_cast<Pixel*>(work.output);
  const std::size_t count = work.size().pixels();
  for (std::size_t i = 0; i < count; ++i) out[i] = in[i];
}

const bool registered = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{.name = "copy",
                   .summary = "The input, unchanged: the speed limit for all the others.",
                   .order = 10,
                   .reference = copy};
});

}  // namespace
}  // namespace warpglass
