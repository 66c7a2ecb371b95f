#include <mutex>

#include "cpu/luma.hpp"

namespace warpglass {
namespace {

void equalize(Launcher& /*host*/, const Work& work) {
  Histogram counts{};
  std::mutex mutex;
  parallel_rows(work.height, work.width, [&](int first, int last) {
    const Histogram band = histogram_of_rows(work, first, last);
    const std::scoped_lock lock(mutex);
    for (std::size_t bin = 0; bin < counts.size(); ++bin) counts[bin] += band[bin];
  });

  std::array<std::uint32_t, 256> grays{};
  std::ranges::transform(equalized_levels(counts, work.size().pixels()), grays.begin(),
                         [](std::uint32_t level) { return level * 0x010101; });
  parallel_rows(work.height, work.width, [&](int first, int last) {
    for_each_luma_row(work, first, last, [&](int y, const std::vector<std::int32_t>& lumas) {
      const std::uint32_t* in = input_row(work, y);
      std::uint32_t* out = output_row(work, y);
      for (const std::int32_t value : lumas) *out++ = grays[value] | (*in++ & 0xFF000000);
    });
  });
}

const bool registered = register_simd(
    WARPGLASS_THIS_FILE, "Vector lumas, and a private histogram for each core's band.", equalize);

}  // namespace
}  // namespace warpglass
