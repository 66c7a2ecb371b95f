#include "core/verdict.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>

#include "core/failure.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace warpglass {
namespace {

constexpr std::size_t pixels_in_piece = 1U << 16U;

int difference(Pixel a, Pixel b) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), std::abs(a.a - b.a)});
}

bool has_pixel_near(const Image& image, Pixel colour, int tolerance) {
  std::atomic<bool> found{false};
  parallel_for(image.pixels().size(), pixels_in_piece, [&](std::size_t begin, std::size_t end) {
    const auto near = [&](Pixel p) {
      return std::abs(p.a - colour.a) <= tolerance && difference(p, colour) <= tolerance;
    };
    if (!found && std::ranges::any_of(image.pixels().subspan(begin, end - begin), near)) found = true;
  });
  return found;
}

Verdict judge_rows(const Image& output, const Image& reference, Pixel poison, int tolerance, int first,
                   int last) {
  Verdict verdict;
  const int width = output.size().width;
  for (int y = first; y < last; ++y) {
    const Pixel* got = output.row(y);
    const Pixel* expected = reference.row(y);
    for (int x = 0; x < width; ++x) {
      if (std::bit_cast<std::uint32_t>(got[x]) == std::bit_cast<std::uint32_t>(expected[x])) continue;
      if (got[x] == poison) {
        ++verdict.unwritten;
        continue;
      }
      const int error = difference(got[x], expected[x]);
      verdict.max_error = std::max(verdict.max_error, error);
      if (error <= tolerance) {
        ++verdict.inexact;
      } else if (verdict.wrong++ == 0) {
        verdict.first_wrong = Mismatch{x, y, got[x], expected[x]};
      }
    }
  }
  return verdict;
}

std::string pixel_text(Pixel p) { return fmt::format("({}, {}, {}, {})", p.r, p.g, p.b, p.a); }

std::string values_text(const Verdict& verdict, const Operation& operation) {
  if (verdict.stray_writes != 0) return "It wrote outside its output.";
  if (verdict.unwritten != 0) return "The result was never written.";
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < verdict.values.size(); ++i) {
    parts.push_back(fmt::format("{} {:.9g}", verdict.values[i].first, verdict.values[i].second));
    if (!verdict.correct())
      parts.back() += fmt::format(" (the CPU has {:.9g})", verdict.expected_values[i].second);
  }
  if (!verdict.correct()) return joined(parts) + ".";
  return fmt::format("Within {:g} of the CPU reference, relatively: {}.", operation.values.tolerance,
                     joined(parts));
}

}  // namespace

Pixel choose_poison(const Image& reference, int tolerance) {
  // A full-period sequence; a picture holds too few of the 2^32 colours to exhaust it.
  for (std::uint32_t candidate = 0x5ACB14E7;; candidate = candidate * 1'664'525U + 1'013'904'223U) {
    const auto colour = std::bit_cast<Pixel>(candidate);
    if (!has_pixel_near(reference, colour, tolerance)) return colour;
  }
}

std::size_t guard_pixels(Size size) {
  // A multiple of 64 pixels keeps the output on the 256-byte boundary that cudaMalloc would give it.
  return (static_cast<std::size_t>(size.width) + 1024) * 64;
}

Computed strip_guards(std::span<const Pixel> guarded, Size size, Pixel poison) {
  const std::size_t guard = guard_pixels(size);
  Canvas canvas(size);
  parallel_for(size.pixels(), pixels_in_piece * 8, [&](std::size_t begin, std::size_t end) {
    std::memcpy(canvas.data() + begin, guarded.data() + guard + begin, (end - begin) * sizeof(Pixel));
  });
  const auto intact =
      std::ranges::count(guarded.first(guard), poison) + std::ranges::count(guarded.last(guard), poison);
  return {Image(std::move(canvas)), 2 * guard - static_cast<std::size_t>(intact)};
}

Verdict judge(const Computed& computed, const Image& reference, Pixel poison, int tolerance) {
  const Size size = reference.size();
  Verdict total{.pixels = size.pixels(), .stray_writes = computed.stray_writes};
  std::mutex mutex;
  parallel_rows(size.height, size.width, [&](int first, int last) {
    const Verdict part = judge_rows(computed.output, reference, poison, tolerance, first, last);
    const std::scoped_lock lock(mutex);
    total.unwritten += part.unwritten;
    total.wrong += part.wrong;
    total.inexact += part.inexact;
    total.max_error = std::max(total.max_error, part.max_error);
    if (part.first_wrong && (!total.first_wrong || part.first_wrong->y < total.first_wrong->y)) {
      total.first_wrong = part.first_wrong;
    }
  });
  return total;
}

Verdict judge_values(const Computed& computed, const Image& reference, Pixel poison, const ValueRules& rules,
                     Size input) {
  Verdict verdict{.pixels = reference.pixels().size(), .stray_writes = computed.stray_writes};
  verdict.unwritten = static_cast<std::size_t>(std::ranges::count(computed.output.pixels(), poison));
  verdict.values = rules.read(computed.output.data(), input);
  verdict.expected_values = rules.read(reference.data(), input);
  for (std::size_t i = 0; i < verdict.values.size(); ++i) {
    const double expected = verdict.expected_values[i].second;
    const bool close = std::abs(verdict.values[i].second - expected) <=
                       rules.tolerance * std::abs(expected);  // false for NaN
    if (!close) ++verdict.wrong;
  }
  return verdict;
}

void forgive_outliers(Verdict& verdict, double share) {
  if (static_cast<double>(verdict.wrong) > share * static_cast<double>(verdict.pixels)) return;
  verdict.outliers = std::exchange(verdict.wrong, 0);
  verdict.first_wrong.reset();
}

const char* verdict_title(const Verdict& verdict) {
  if (verdict.correct()) return "Correct";
  if (verdict.wrong != 0) return "Wrong";
  return verdict.stray_writes != 0 ? "Out of bounds" : "Incomplete";
}

std::string verdict_text(const Verdict& verdict, const Operation& operation) {
  if (operation.yields == Yield::values) return values_text(verdict, operation);
  const bool cells = operation.yields == Yield::cells;
  const auto pixels = [&](std::size_t count) {
    return counted(static_cast<double>(count), cells ? "cell" : "pixel");
  };
  if (verdict.correct()) {
    if (verdict.outliers != 0) {
      return fmt::format("Equal to the CPU reference but for {}; {:g}% may differ. {}",
                         pixels(verdict.outliers), 100 * operation.outlier_share, operation.tolerance_reason);
    }
    if (verdict.inexact == 0) return fmt::format("Equal to the CPU reference in {}.", pixels(verdict.pixels));
    return fmt::format("Within {} of the CPU reference; {} not equal. {}", verdict.max_error,
                       pixels(verdict.inexact), operation.tolerance_reason);
  }
  std::vector<std::string> sentences;
  if (const auto& first = verdict.first_wrong; first && cells) {
    sentences.push_back(fmt::format("{} wrong. Cell {} is {}, not {}.", pixels(verdict.wrong), first->x,
                                    std::bit_cast<float>(first->got), std::bit_cast<float>(first->expected)));
  } else if (first) {
    sentences.push_back(fmt::format("{} off by up to {}. At ({}, {}): {}, not {}.", pixels(verdict.wrong),
                                    verdict.max_error, first->x, first->y, pixel_text(first->got),
                                    pixel_text(first->expected)));
  }
  if (verdict.stray_writes != 0) {
    sentences.push_back(fmt::format("{} written outside the output.", pixels(verdict.stray_writes)));
  }
  if (verdict.unwritten != 0) {
    sentences.push_back(fmt::format("{} of {} never written. Does the grid cover them all?",
                                    grouped(static_cast<double>(verdict.unwritten)), pixels(verdict.pixels)));
  }
  return joined(sentences, " ");
}

}  // namespace warpglass
