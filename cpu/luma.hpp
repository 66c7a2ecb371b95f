#pragma once

#include <vector>

#include "core/operations/pixels.hpp"
#include "core/operations/totals.hpp"
#include "cpu/baseline.hpp"

namespace warpglass {

// With the widest vectors that the processor has.
void luma_row(const std::uint32_t* pixels, std::int32_t* lumas, std::size_t count);
// For at most 65,535 pixels.
Totals row_totals(const std::uint32_t* pixels, std::size_t count);

// Calls visit(y, lumas) for each row.
template <class Visit>
void for_each_luma_row(const Work& work, int first, int last, const Visit& visit) {
  std::vector<std::int32_t> lumas(work.width);
  for (int y = first; y < last; ++y) {
    luma_row(input_row(work, y), lumas.data(), lumas.size());
    visit(y, lumas);
  }
}

Histogram histogram_of_rows(const Work& work, int first, int last);

}  // namespace warpglass
