// Before a checked run, the outputs and a band on either side are filled with a 32-bit pattern that no right
// result holds: the poison. It is a Pixel, because in a picture it shows as a colour.
#pragma once

#include "core/model/array_view.hpp"
#include "core/model/plan.hpp"

namespace warpglass {

inline constexpr Pixel first_poison{0xE7, 0x14, 0xCB, 0x5A};

Pixel choose_poison(const BufferSet& reference, int tolerance);

// Words in each band: enough to catch a block that hangs over the picture's last row.
std::size_t guard_words(const Plan& plan);
inline std::size_t guarded_words(const Plan& plan) { return plan.outputs.words() + 2 * guard_words(plan); }

// `guarded` holds guarded_words(plan).
Computed strip_guards(const Pixel* guarded, const Plan& plan, Pixel poison);
// Reads only the guard bands, and the gaps between the outputs.
std::size_t count_stray_writes(const Pixel* guarded, const Plan& plan, Pixel poison);

}  // namespace warpglass
