#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/half.hpp"
#include "core/operations/arrays.hpp"

namespace warpglass {
namespace {

constexpr double longest_side = 8192;

float as_float(float value) { return value; }
float as_float(std::uint16_t bits) { return from_half(bits); }

// The inner loop runs along a row of b, so that it reads memory in order.
template <class T>
void multiply_rows(Launcher& host, const Work& work, int begin, int end) {
  const std::size_t n = length_of(work, "n");
  const std::size_t k = length_of(work, "k");
  const auto* a = buffer_of<const T>(work, "a");
  const auto* b = buffer_of<const T>(work, "b");
  for (auto row = static_cast<std::size_t>(begin); std::cmp_less(row, end); ++row) {
    host.stop_if_cancelled();
    float* out = buffer_of<float>(work, "out") + row * n;
    std::fill_n(out, n, 0.0F);
    for (std::size_t i = 0; i < k; ++i) {
      const float factor = as_float(a[row * k + i]);
      for (std::size_t column = 0; column < n; ++column) out[column] += factor * as_float(b[i * n + column]);
    }
  }
}

// In any order, k roundings stay within k epsilons of the sum of the terms' sizes. That sum is at most the
// length of the row times the length of the column.
template <class T>
ErrorBound rounding_of_sums(const Work& work) {
  const std::size_t k = length_of(work, "k");
  std::vector<double> rows(length_of(work, "m"));
  std::vector<double> columns(length_of(work, "n"));
  const auto* a = buffer_of<const T>(work, "a");
  const auto* b = buffer_of<const T>(work, "b");
  const auto squared = [](double value) { return value * value; };
  for (std::size_t i = 0; i < rows.size() * k; ++i) rows[i / k] += squared(as_float(a[i]));
  for (std::size_t i = 0; i < columns.size() * k; ++i) columns[i % columns.size()] += squared(as_float(b[i]));
  return [rows, columns, terms = static_cast<double>(k) + 2](std::size_t cell) {
    return terms * (float_epsilon * std::sqrt(rows[cell / columns.size()] * columns[cell % columns.size()]) +
                    least_float);
  };
}

double multiplies_and_adds(const Work& work) {
  return 2 * work.setting("m") * work.setting("n") * work.setting("k");
}

template <class T>
Operation product(const char* name, const char* summary, ElementType element, int order) {
  return {
      .name = name,
      .summary = summary,
      .definition =
          "a has m rows of k numbers, and b has k rows of n. out[row * n + column] is the sum of a[row * k + i] * b[i * n + column] over all i.",
      .order = order,
      .parameters = {{"n", "The columns of b and of the product", 1, longest_side, true,
                      [](const Settings&) { return 512.0; }},
                     side_like_n("m", "The rows of a and of the product", longest_side),
                     side_like_n("k", "The columns of a, and the rows of b", longest_side)},
      .inputs = {seeded_array("a", element, {"m", "k"}, {1, -1, 1}),
                 seeded_array("b", element, {"k", "n"}, {2, -1, 1})},
      .outputs = {array_of("out", ElementType::float32, {"m", "n"})},
      .comparison = {.reason = "Each of a cell's k additions may round differently.",
                     .error_bound = rounding_of_sums<T>},
      .reference = [](Launcher& host, const Work& work) { multiply_rows<T>(host, work, 0, work.height); },
      .reference_rows = multiply_rows<T>,
      .arithmetic = multiplies_and_adds,
      .trials = {
          {{"n", 67}}, {{"n", 45}, {"m", 70}, {"k", 19}}, {{"n", 70}, {"m", 21}, {"k", 45}}, {{"n", 1}}}};
}

const bool has_matmul = register_operation(WARPGLASS_THIS_FILE, [] {
  return product<float>(
      "matmul",
      "The product of two matrices. Each number is used many times, so arithmetic can be the limit.",
      ElementType::float32, 240);
});

const bool has_matmul_half = register_operation(WARPGLASS_THIS_FILE, [] {
  return product<std::uint16_t>("matmul-half",
                                "The product of two matrices of 16-bit floats, on the tensor cores.",
                                ElementType::float16, 250);
});

}  // namespace
}  // namespace warpglass
