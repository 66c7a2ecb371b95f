#include "cpu/baseline.hpp"

namespace warpglass {
namespace {

void spmv(Launcher& /*host*/, const Work& work) {
  const auto* starts = static_cast<const int*>(work.buffer("row_starts"));
  const auto* columns = static_cast<const int*>(work.buffer("columns"));
  const auto* values = static_cast<const float*>(work.buffer("values"));
  const auto* x = static_cast<const float*>(work.buffer("x"));
  const double rows = work.setting("rows");
  const auto grain = static_cast<std::size_t>(numbers_in_piece * rows / (rows + work.setting("entries")));
  parallel_for(static_cast<std::size_t>(rows), grain, [&](std::size_t first, std::size_t last) {
    for (std::size_t row = first; row < last; ++row) {
      float sum = 0;
      for (int i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
      static_cast<float*>(work.output)[row] = sum;
    }
  });
}

const bool registered = register_simd(
    WARPGLASS_THIS_FILE, "The rows are shared among all cores. Short rows are no use to vectors.", spmv);

}  // namespace
}  // namespace warpglass
