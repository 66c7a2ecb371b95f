// For kernels whose pixels are three bytes, or a single gray one.
#pragma once

#include "core/model/plan.hpp"

namespace warpglass {

// The picture's size, with the narrower pixels one after another at its start.
Image packed(const Image& picture, std::size_t pixel_bytes);
// What such a kernel can know of the picture: it is opaque, and with one byte gray.
Image as_seen_with(const Image& picture, std::size_t pixel_bytes);
// The alpha that an output pixel gets where the kernel writes none.
std::uint8_t alpha_for(const Plan& plan, std::size_t pixel);

// Any byte may be a right one, so it is unwritten only if it keeps its poison in two runs.
inline constexpr std::array byte_poisons{Pixel{0x5A, 0x5A, 0x5A, 0x5A}, Pixel{0xA5, 0xA5, 0xA5, 0xA5}};

// Whether four bytes in a row of the first run's output are still poison.
bool holds_poison(const Plan& plan, const Computed& first);
// The runs' output as whole pixels, with `poison` for those that have an unwritten byte. Without a second
// run, every byte is taken to be written.
Computed merge_runs(const Plan& plan, const Computed& first, const Computed* second, Pixel poison);

}  // namespace warpglass
