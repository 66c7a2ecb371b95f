#include <atomic>

#include "cpu/luma.hpp"

namespace warpglass {
namespace {

void stats(Launcher& /*host*/, const Work& work) {
  std::atomic<unsigned long long> sum{0};
  std::atomic<unsigned long long> squares{0};
  parallel_rows(work.height, work.width, [&](int first, int last) {
    Totals band{};
    for (int y = first; y < last; ++y) {
      const Totals row = row_totals(input_row(work, y), work.width);
      band = {band.sum + row.sum, band.squares + row.squares};
    }
    sum += band.sum;
    squares += band.squares;
  });
  *static_cast<Totals*>(work.output) = {sum, squares};
}

const bool registered =
    register_simd(WARPGLASS_THIS_FILE, "Every core adds up a band in vectors, then the bands meet.", stats);

}  // namespace
}  // namespace warpglass
