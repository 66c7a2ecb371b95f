#pragma once

#include "core/base/geometry.hpp"

namespace warpglass {

// Mistakes gather at the grid's edges. About `each` blocks are taken from every edge, and from its end.
inline bool tells_most(Dim3 grid, std::size_t block, std::size_t each) {
  const Dim3 at = index_in(grid, block);
  const auto spread = [&](unsigned index, unsigned count) {
    return index % (count / each + 1) == 0 || index + 1 == count;
  };
  return ((at.x == 0 || at.x + 1 == grid.x) && spread(at.y, grid.y)) ||
         ((at.y == 0 || at.y + 1 == grid.y) && spread(at.x, grid.x)) ||
         static_cast<double>(block + each) >= grid.count();
}

}  // namespace warpglass
