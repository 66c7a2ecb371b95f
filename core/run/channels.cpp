#include "core/run/channels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "core/operations/pixels.hpp"

namespace warpglass {
namespace {

Pixel widened(const std::uint8_t* bytes, std::size_t pixel_bytes, std::uint8_t alpha) {
  if (pixel_bytes == 1) return {bytes[0], bytes[0], bytes[0], alpha};
  return {bytes[0], bytes[1], bytes[2], pixel_bytes == 4 ? bytes[3] : alpha};
}

}  // namespace

Image as_seen_with(const Image& picture, std::size_t pixel_bytes) {
  Canvas canvas(picture.size());
  std::ranges::transform(picture.pixels(), canvas.data(), [&](Pixel p) {
    p.a = 255;
    return pixel_bytes == 1 ? gray_with_alpha_of(p, luma(p)) : p;
  });
  return Image(std::move(canvas));
}

Image packed(const Image& picture, std::size_t pixel_bytes) {
  Canvas canvas(picture.size());
  auto* bytes = reinterpret_cast<std::uint8_t*>(canvas.data());
  const Image seen = as_seen_with(picture, pixel_bytes);
  for (const Pixel p : seen.pixels()) std::memcpy(std::exchange(bytes, bytes + pixel_bytes), &p, pixel_bytes);
  return Image(std::move(canvas));
}

std::uint8_t alpha_for(const Plan& plan, std::size_t pixel) {
  return plan.operation->transposes ? 255 : plan.job.picture.data()[pixel].a;
}

bool holds_poison(const Plan& plan, const Computed& first) {
  const auto* words = static_cast<const std::uint32_t*>(first.outputs.data());
  const std::size_t count = plan.outputs.words() * plan.variant->output_pixel_bytes / sizeof(Pixel);
  // Counting has no early exit, so it becomes vector code.
  return std::count(words, words + count, std::bit_cast<std::uint32_t>(byte_poisons[0])) != 0;
}

Computed merge_runs(const Plan& plan, const Computed& first, const Computed* second, Pixel poison) {
  const std::size_t each = plan.variant->output_pixel_bytes;
  if (each == sizeof(Pixel) && second == nullptr) return first;
  const auto* bytes = static_cast<const std::uint8_t*>(first.outputs.data());
  const auto* again = second != nullptr ? static_cast<const std::uint8_t*>(second->outputs.data()) : nullptr;
  const auto is_poison = [&](std::size_t i) {
    return bytes[i] == byte_poisons[0].r && (again == nullptr || again[i] == byte_poisons[1].r);
  };
  Computed merged{{}, first.stray_writes};
  Canvas canvas(plan.output_size);
  const std::size_t count = plan.output_size.pixels();
  for (std::size_t i = 0; i < count; ++i) {
    unsigned missing = 0;
    for (std::size_t channel = 0; again != nullptr && channel < each; ++channel)
      missing |= is_poison(i * each + channel) ? 1U << channel : 0;
    canvas.data()[i] = missing != 0 ? poison : widened(bytes + i * each, each, alpha_for(plan, i));
    merged.unwritten += missing != 0 ? 1 : 0;
    merged.unwritten_channels |= missing;
  }
  for (std::size_t i = count * each; i < plan.outputs.bytes(); ++i)
    merged.stray_writes += is_poison(i) ? 0 : 1;
  merged.outputs = BufferSet(Image(std::move(canvas)));
  return merged;
}

}  // namespace warpglass
