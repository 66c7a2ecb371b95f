#include "core/operations/gaussian.hpp"

#include <algorithm>
#include <cmath>

namespace warpglass {

Gaussian::Gaussian(const Work& work, int at_least) : radius(std::max(radius_of(work), at_least)) {
  const int wanted = radius_of(work);
  const double sigma = work.setting("sigma");
  const auto bell = [&](int offset) { return std::exp(-offset * offset / (2 * sigma * sigma)); };
  double total = 0;
  for (int d = -wanted; d <= wanted; ++d) total += bell(d);
  for (int d = -wanted; d <= wanted; ++d) {
    // Weights too small to matter would be denormals, which are slow on a CPU.
    weights[radius + d] = bell(d) > 1e-20 ? static_cast<float>(bell(d) / total) : 0;
  }
}

}  // namespace warpglass
