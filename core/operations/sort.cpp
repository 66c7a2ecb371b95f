#include <numeric>

#include "core/operations/pixels.hpp"

namespace warpglass {
namespace {

// Counting sort, which is stable.
void sort(Launcher& /*host*/, const Work& work) {
  Histogram next = luma_histogram(input_of(work));
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
  for (const Pixel p : input_of(work)) output_of(work)[next[luma(p)]++] = p;
}

const bool has_sort = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "sort",
      .summary = "All pixels from dark to bright, ties in their old order.",
      .definition =
          "all pixels in order of luma, which is (299 * red + 587 * green + 114 * blue) / 1000. Equal ones keep their order.",
      .order = 90,
      .reference = sort};
});

}  // namespace
}  // namespace warpglass
