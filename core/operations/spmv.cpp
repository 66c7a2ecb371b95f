#include <algorithm>
#include <cmath>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"
#include "core/operations/arrays.hpp"
#include "core/operations/laplacian.hpp"

namespace warpglass {
namespace {

// Calls take(row, term) for each entry's product with its number of x.
void for_terms(const Work& work, const auto& take) {
  const auto* starts = buffer_of<const int>(work, "row_starts");
  const auto* columns = buffer_of<const int>(work, "columns");
  const auto* values = buffer_of<const float>(work, "values");
  const auto* x = buffer_of<const float>(work, "x");
  for (std::size_t row = 0, rows = length_of(work, "rows"); row < rows; ++row) {
    for (int i = starts[row]; i < starts[row + 1]; ++i) take(row, values[i] * x[columns[i]]);
  }
}

void spmv(Launcher& /*host*/, const Work& work) {
  auto* out = buffer_of<float>(work, "out");
  std::fill_n(out, length_of(work, "rows"), 0.0F);
  for_terms(work, [&](std::size_t row, float term) { out[row] += term; });
}

ErrorBound rounding_of_rows(const Work& work) {
  const auto* starts = buffer_of<const int>(work, "row_starts");
  std::vector<double> bounds(length_of(work, "rows"));
  for_terms(work, [&](std::size_t row, float term) {
    bounds[row] += (starts[row + 1] - starts[row] + 2) * float_epsilon * std::abs(term) + least_float;
  });
  return [bounds = std::move(bounds)](std::size_t row) { return bounds[row]; };
}

void add_laplacians_lengths(Size /*picture*/, Settings& lengths) {
  if (lengths.contains("entries")) return;
  const double n = lengths.at("n");
  lengths.insert({{"rows", n * n}, {"columns", n * n}, {"entries", 5 * n * n - 4 * n}});
  if (lengths.at("columns") != n * n)
    fail(
        Cause::bad_request,
        "x has {}, and the matrix of a {} x {} grid has {}. Set n so that n x n is x's length, or give a matrix as a.",
        counted(lengths.at("columns"), "number"), n, n, counted(n * n, "column"));
}

// `store` takes the elements, an entry's number, and its row, column and value.
template <class T>
BufferDeclaration part_of_matrix(const char* name, auto store) {
  const bool is_starts = std::string_view(name) == "row_starts";
  return {.name = name,
          .element = std::is_same_v<T, int> ? ElementType::int32 : ElementType::float32,
          .shape =
              [is_starts](Size, const Settings& lengths) {
                return Shape{
                    static_cast<std::size_t>(is_starts ? lengths.at("rows") + 1 : lengths.at("entries"))};
              },
          .fill =
              [is_starts, store](void* elements, const BufferType& type, const Image&) {
                const auto count = static_cast<double>(type.count());
                const double n = is_starts ? std::sqrt(count - 1) : (2 + std::sqrt(4 + 5 * count)) / 5;
                int entry = 0;
                for_laplacian(static_cast<int>(std::lround(n)), [&](int row, int column, float value) {
                  store(static_cast<T*>(elements), entry++, row, column, value);
                });
              },
          .given_as = "a",
          .axes = {"rows", "columns"}};
}

const bool has_spmv = register_operation(WARPGLASS_THIS_FILE, [] {
  return Operation{
      .name = "spmv",
      .summary = "A sparse matrix times a vector. Only the entries that are not zero are stored.",
      .definition =
          "row r has the entries from row_starts[r] up to, but not including, row_starts[r + 1]. out[r] is the sum of values[i] * x[columns[i]] over them.",
      .order = 280,
      .parameters = {{"n", "The side of the grid whose Laplacian is the matrix", 1, 4096, true,
                      [](const Settings&) { return 256.0; }}},
      .inputs = {seeded_array("x", ElementType::float32, {"columns"}, {2, -1, 1}),
                 part_of_matrix<int>(
                     "row_starts", [](int* to, int entry, int row, int, float) { to[row + 1] = entry + 1; }),
                 part_of_matrix<int>("columns",
                                     [](int* to, int entry, int, int column, float) { to[entry] = column; }),
                 part_of_matrix<float>(
                     "values", [](float* to, int entry, int, int, float value) { to[entry] = value; })},
      .outputs = {array_of("out", ElementType::float32, {"rows"})},
      .comparison = {.reason = "Each of a row's additions may round differently.",
                     .error_bound = rounding_of_rows},
      .reference = spmv,
      .add_lengths = add_laplacians_lengths,
      .seeded_matrix_setting = "n",
      .trials = {{{"n", 37}}, {{"n", 1}}}};
});

}  // namespace
}  // namespace warpglass
