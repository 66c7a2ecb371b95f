#include "core/run/guard_bands.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

#include "core/base/parallel.hpp"
#include "core/operations/pixels.hpp"

namespace warpglass {
namespace {

constexpr std::size_t words_in_piece = 1U << 16U;

bool has_word_near(std::span<const Pixel> words, Pixel colour, int tolerance) {
  std::atomic<bool> found{false};
  parallel_for(words.size(), words_in_piece, [&](std::size_t begin, std::size_t end) {
    const auto near = [&](Pixel p) {
      return std::abs(p.a - colour.a) <= tolerance && difference(p, colour) <= tolerance;
    };
    if (!found && std::ranges::any_of(words.subspan(begin, end - begin), near)) found = true;
  });
  return found;
}

}  // namespace

Pixel choose_poison(const BufferSet& reference, int tolerance) {
  const std::span words(static_cast<const Pixel*>(reference.data()), reference.bytes() / sizeof(Pixel));
  // A full-period sequence; a picture holds too few of the 2^32 colours to exhaust it.
  for (auto candidate = std::bit_cast<std::uint32_t>(first_poison);;
       candidate = candidate * 1'664'525U + 1'013'904'223U) {
    const auto colour = std::bit_cast<Pixel>(candidate);
    if (!has_word_near(words, colour, tolerance)) return colour;
  }
}

std::size_t guard_words(const Plan& plan) {
  // A multiple of 64 words keeps the output on the 256-byte boundary that cudaMalloc would give it.
  return (static_cast<std::size_t>(std::min(plan.output_size.width, max_picture_side)) + 1024) * 64;
}

std::size_t count_stray_writes(const Pixel* guarded, const Plan& plan, Pixel poison) {
  std::size_t stray_writes = 0;
  const Pixel* gap = guarded;
  const auto count_up_to = [&](const Pixel* end) {
    stray_writes += static_cast<std::size_t>(end - gap - std::count(gap, end, poison));
  };
  for (const BufferType& type : plan.outputs.types()) {
    const std::size_t first = guard_words(plan) + type.offset / sizeof(Pixel);
    const std::size_t words = (type.bytes() + sizeof(Pixel) - 1) / sizeof(Pixel);
    count_up_to(guarded + first);
    gap = guarded + first + words;
  }
  count_up_to(guarded + guarded_words(plan));
  return stray_writes;
}

Computed strip_guards(const Pixel* guarded, const Plan& plan, Pixel poison) {
  const Pixel* outputs = guarded + guard_words(plan);
  PageBuffer pages = PageBuffer::to_overwrite(plan.outputs.bytes());
  parallel_for(plan.outputs.words(), words_in_piece * 8, [&](std::size_t begin, std::size_t end) {
    std::memcpy(static_cast<Pixel*>(pages.data()) + begin, outputs + begin, (end - begin) * sizeof(Pixel));
  });
  return {BufferSet(plan.outputs, std::move(pages)), count_stray_writes(guarded, plan, poison)};
}

}  // namespace warpglass
