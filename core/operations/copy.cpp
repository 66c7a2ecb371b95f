#include "core/operations/pixels.hpp"

namespace warpglass {
namespace {

void copy(Launcher& /*host*/, const Work& work) {
  Pixel* out = output_of(work).data();
  for (const Pixel p : input_of(work)) *out++ = p;
}

const bool has_copy = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{.name = "copy",
                   .summary = "The input, unchanged: the speed limit for all the others.",
                   .definition = "each pixel of the output is the same pixel of the input.",
                   .order = 10,
                   .reference = copy,
                   .reach = [](const Work&) { return 0; }};
});

}  // namespace
}  // namespace warpglass
