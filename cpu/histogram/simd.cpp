#include <array>
#include <mutex>

#include "cpu/baseline.hpp"

namespace warpglass {
namespace {

void histogram(Launcher& /*host*/, const Work& work) {
  const auto* x = static_cast<const std::uint8_t*>(work.input);
  auto* counts = static_cast<int*>(work.output);
  std::fill_n(counts, 256, 0);
  std::mutex merging;
  parallel_for(work.size().pixels(), 4 * numbers_in_piece, [&](std::size_t first, std::size_t last) {
    // Four tables, so that equal neighbours do not wait for one counter.
    std::array<std::array<int, 256>, 4> own{};
    for (; first + own.size() <= last; first += own.size()) {
      for (std::size_t i = 0; i < own.size(); ++i) ++own[i][x[first + i]];
    }
    for (; first < last; ++first) ++own[0][x[first]];
    const std::scoped_lock lock(merging);
    for (std::size_t bin = 0; bin < 256; ++bin)
      counts[bin] += own[0][bin] + own[1][bin] + own[2][bin] + own[3][bin];
  });
}

const bool registered = register_simd(
    WARPGLASS_THIS_FILE, "Private bins for each core. Vectors cannot help with counting.", histogram);

}  // namespace
}  // namespace warpglass
