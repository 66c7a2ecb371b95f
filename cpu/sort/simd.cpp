#include <utility>

#include "cpu/luma.hpp"

namespace warpglass {
namespace {

void sort(Launcher& /*host*/, const Work& work) {
  const int band_rows = work.height / static_cast<int>(4 * thread_count()) + 1;
  std::vector<Histogram> bands((work.height + band_rows - 1) / band_rows);
  const auto for_each_band = [&](const auto& visit) {
    parallel_for(bands.size(), 1, [&](std::size_t band, std::size_t /*end*/) {
      const int first = static_cast<int>(band) * band_rows;
      visit(bands[band], first, std::min(first + band_rows, work.height));
    });
  };

  for_each_band(
      [&](Histogram& counts, int first, int last) { counts = histogram_of_rows(work, first, last); });
  std::size_t before = 0;
  for (std::size_t value = 0; value < 256; ++value) {
    for (Histogram& band : bands) before += std::exchange(band[value], before);
  }
  std::uint32_t* out = output_row(work, 0);
  for_each_band([&](Histogram& next, int first, int last) {
    for_each_luma_row(work, first, last, [&](int y, const std::vector<std::int32_t>& lumas) {
      const std::uint32_t* in = input_row(work, y);
      for (const std::int32_t value : lumas) out[next[value]++] = *in++;
    });
  });
}

const bool registered = register_simd(
    WARPGLASS_THIS_FILE, "A counting sort with vector lumas; each core moves its own band.", sort);

}  // namespace
}  // namespace warpglass
