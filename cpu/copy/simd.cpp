#include <cstring>

#include "cpu/baseline.hpp"

namespace warpglass {
namespace {

void copy(Launcher& /*host*/, const Work& work) {
  parallel_rows(work.height, work.width, [&](int first, int last) {
    std::memcpy(output_row(work, first), input_row(work, first), Size{work.width, last - first}.bytes());
  });
}

const bool registered = register_simd(
    WARPGLASS_THIS_FILE, "Every core copies a band with memcpy, which picks its own vector width.", copy);

}  // namespace
}  // namespace warpglass
