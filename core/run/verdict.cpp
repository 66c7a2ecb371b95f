#include "core/run/verdict.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>

#include "core/base/failure.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/operations/pixels.hpp"
#include "core/run/guard_bands.hpp"

namespace warpglass {
namespace {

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
  return fmt::format("Within {:g} of the CPU reference, relatively: {}.",
                     operation.comparison.relative_tolerance, joined(parts));
}

void judge_picture(Verdict& total, const Image& output, const Image& reference, Pixel poison, int tolerance) {
  std::mutex mutex;
  parallel_rows(reference.size().height, reference.size().width, [&](int first, int last) {
    const Verdict part = judge_rows(output, reference, poison, tolerance, first, last);
    const std::scoped_lock lock(mutex);
    total.unwritten += part.unwritten;
    total.wrong += part.wrong;
    total.inexact += part.inexact;
    total.max_error = std::max(total.max_error, part.max_error);
    if (part.first_wrong && (!total.first_wrong || part.first_wrong->y < total.first_wrong->y))
      total.first_wrong = part.first_wrong;
  });
}

// False for NaN.
bool is_close(double got, double expected, const Comparison& comparison) {
  return std::abs(got - expected) <= comparison.relative_tolerance * std::abs(expected);
}

void judge_numbers(Verdict& verdict, const Buffer& output, const Buffer& reference, Pixel poison,
                   const Comparison& comparison, const ErrorBound& bound, bool named) {
  if (std::memcmp(output.data(), reference.data(), reference.type().bytes()) == 0) return;
  for (std::size_t i = 0, count = reference.type().count(); i < count; ++i) {
    const double got = output.number(i);
    const double expected = reference.number(i);
    if (got == expected) continue;
    if (is_unwritten(output, i, poison)) {
      ++verdict.unwritten;
    } else if (!comparison.summarize && !(std::isnan(got) && std::isnan(expected))) {
      const double error = std::abs(got - expected);
      verdict.max_difference = std::fmax(verdict.max_difference, error);
      verdict.max_error = std::max(verdict.max_error, static_cast<int>(std::fmin(std::ceil(error), 2e9)));
      const bool close =
          std::isfinite(error) && (is_close(got, expected, comparison) || (bound && error <= bound(i)));
      ++(close ? verdict.inexact : verdict.wrong);
      if (!close && !verdict.first_wrong_number)
        verdict.first_wrong_number = {named ? output.type().name : "", i, got, expected};
    }
  }
}

}  // namespace

Verdict judge(const Computed& computed, const BufferSet& reference, Pixel poison,
              const Comparison& comparison, Size size, const ErrorBound& bound) {
  Verdict verdict{.stray_writes = computed.stray_writes, .unwritten_channels = computed.unwritten_channels};
  for (std::size_t i = 0; i < reference.buffers().size(); ++i) {
    const Buffer& got = computed.outputs.buffers().at(i);
    const Buffer& expected = reference.buffers()[i];
    verdict.pixels += expected.type().count();
    if (expected.type().element == ElementType::rgba8) {
      judge_picture(verdict, Image(got), Image(expected), poison, comparison.tolerance);
    } else {
      judge_numbers(verdict, got, expected, poison, comparison, bound, reference.buffers().size() > 1);
    }
  }
  if (comparison.summarize) {
    verdict.values = comparison.summarize(computed.outputs, size);
    verdict.expected_values = comparison.summarize(reference, size);
    for (std::size_t i = 0; i < verdict.values.size(); ++i)
      verdict.wrong +=
          is_close(verdict.values[i].second, verdict.expected_values[i].second, comparison) ? 0 : 1;
  }
  if (static_cast<double>(verdict.wrong) <= comparison.outlier_share * static_cast<double>(verdict.pixels)) {
    verdict.outliers = std::exchange(verdict.wrong, 0);
    verdict.first_wrong.reset();
    verdict.first_wrong_number.reset();
  }
  return verdict;
}

Verdict judge_filter(const Computed& computed) {
  return {.pixels = computed.outputs.picture().size().pixels(),
          .unwritten = computed.unwritten,
          .stray_writes = computed.stray_writes,
          .compared = false,
          .unwritten_channels = computed.unwritten_channels};
}

std::string partly_written_hint(const Verdict& verdict) {
  // With red left out, whole pixels usually are.
  if (verdict.unwritten_channels == 0 || (verdict.unwritten_channels & 1U) != 0) return {};
  std::vector<std::string> names;
  for (unsigned bit = 2; const char* name : {"green", "blue", "alpha"}) {
    if ((verdict.unwritten_channels & std::exchange(bit, bit * 2)) != 0) names.emplace_back(name);
  }
  return fmt::format("The kernel leaves out {}. Write every channel: a uchar4's x, y, z and w.",
                     joined(names, " and "));
}

std::string cell_text(double number) { return fmt::format("{:.10g}", number); }

const char* verdict_title(const Verdict& verdict) {
  if (verdict.correct()) return verdict.compared ? "Correct" : "Complete";
  if (verdict.wrong != 0) return "Wrong";
  return verdict.stray_writes != 0 ? "Out of bounds" : "Incomplete";
}

std::string verdict_text(const Verdict& verdict, const Operation& operation) {
  if (operation.yields_totals()) return values_text(verdict, operation);
  const bool cells = operation.yields_array();
  const auto pixels = [&](std::size_t count) {
    return counted(static_cast<double>(count), cells ? "cell" : "pixel");
  };
  if (verdict.correct()) {
    if (!verdict.compared)
      return fmt::format(
          "It writes all {}, and nothing outside. A filter has no reference, so check the picture by eye.",
          pixels(verdict.pixels));
    if (verdict.outliers != 0) {
      return fmt::format("Equal to the CPU reference but for {}; {:g}% may differ. {}",
                         pixels(verdict.outliers), 100 * operation.comparison.outlier_share,
                         operation.comparison.reason);
    }
    if (verdict.inexact == 0) return fmt::format("Equal to the CPU reference in {}.", pixels(verdict.pixels));
    return fmt::format("Within {:.3g} of the CPU reference; {} not equal. {}",
                       cells ? verdict.max_difference : verdict.max_error, pixels(verdict.inexact),
                       operation.comparison.reason);
  }
  std::vector<std::string> sentences;
  if (const auto& number = verdict.first_wrong_number) {
    sentences.push_back(fmt::format("{} wrong. Cell {}{} is {}, not {}.", pixels(verdict.wrong),
                                    number->index, number->buffer.empty() ? "" : " of " + number->buffer,
                                    cell_text(number->got), cell_text(number->expected)));
  } else if (const auto& first = verdict.first_wrong) {
    sentences.push_back(fmt::format("{} off by up to {}. At ({}, {}): {}, not {}.", pixels(verdict.wrong),
                                    verdict.max_error, first->x, first->y, pixel_text(first->got),
                                    pixel_text(first->expected)));
  }
  if (verdict.stray_writes != 0) {
    sentences.push_back(fmt::format("{} written outside the output.", pixels(verdict.stray_writes)));
  }
  if (verdict.unwritten != 0) {
    const std::string hint = partly_written_hint(verdict);
    sentences.push_back(fmt::format("{} of {} never {}written. {}",
                                    grouped(static_cast<double>(verdict.unwritten)), pixels(verdict.pixels),
                                    hint.empty() ? "" : "fully ",
                                    hint.empty() ? "Does the grid cover them all?" : hint));
  }
  return joined(sentences, " ");
}

}  // namespace warpglass
