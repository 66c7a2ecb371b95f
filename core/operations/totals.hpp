#pragma once

namespace warpglass {

// The output of `stats`. Whole numbers are exact in any order of addition; the mean and the standard
// deviation follow from them.
struct Totals {
  unsigned long long sum;
  unsigned long long squares;
};

}  // namespace warpglass
