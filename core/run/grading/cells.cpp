#include "core/run/grading/cells.hpp"

#include <cmath>

#include "core/base/text.hpp"
#include "core/model/array_view.hpp"

namespace warpglass {

bool is_cell_right(const Buffer& got, const Buffer& expected, std::size_t index, double tolerance) {
  if (got.type().element == ElementType::rgba8) {
    const Pixel a = got.elements<Pixel>()[index];
    const Pixel b = expected.elements<Pixel>()[index];
    return std::max(difference(a, b), std::abs(a.a - b.a)) <= tolerance;
  }
  const double a = got.number(index);
  const double b = expected.number(index);
  return a == b || (std::isnan(a) && std::isnan(b)) ||
         std::abs(a - b) <= tolerance * std::max(1.0, std::abs(b));
}

std::optional<WrongCell> first_wrong_cell(const Exercise& exercise, std::size_t case_index,
                                          const BufferSet& outputs) {
  std::size_t output = 0;
  for (std::size_t argument = 0; argument < exercise.arguments.size(); ++argument) {
    if (exercise.arguments[argument].role != ExerciseArgument::Role::output) continue;
    const Buffer expected = exercise.buffer(case_index, argument);
    for (std::size_t cell = 0; cell < expected.type().count(); ++cell) {
      if (!is_cell_right(outputs.buffers()[output], expected, cell, exercise.tolerance))
        return WrongCell{output, cell};
    }
    ++output;
  }
  return std::nullopt;
}

std::string cell_name(const Buffer& buffer, std::size_t index) {
  const Shape& shape = buffer.type().shape;
  return buffer.type().name + (shape.size() == 2 ? fmt::format("[{}][{}]", index / shape[1], index % shape[1])
                                                 : fmt::format("[{}]", index));
}

std::string cell_value(const Buffer& buffer, std::size_t index, std::optional<Pixel> poison) {
  if (poison && is_unwritten(buffer, index, *poison)) return "never written";
  if (buffer.type().element != ElementType::rgba8)
    return fmt::format("{:.{}g}", buffer.number(index),
                       buffer.type().element == ElementType::float32 ? 7 : 10);
  const Pixel p = buffer.elements<Pixel>()[index];
  return fmt::format("({}, {}, {}, {})", p.r, p.g, p.b, p.a);
}

std::string wrong_cell_text(const Buffer& got, const Buffer& expected, std::size_t index, Pixel poison) {
  return fmt::format("{} is {}. It should be {}.", cell_name(expected, index), cell_value(got, index, poison),
                     cell_value(expected, index));
}

std::string wrong_cells_text(const Result& result) {
  const Exercise& exercise = *result.plan->operation->exercise;
  const auto case_index = static_cast<std::size_t>(result.plan->values->at(case_setting)) - 1;
  double cells = 0;
  double wrong = 0;
  std::string first;
  for (std::size_t argument = 0, output = 0; argument < exercise.arguments.size(); ++argument) {
    if (exercise.arguments[argument].role != ExerciseArgument::Role::output) continue;
    const Buffer expected = exercise.buffer(case_index, argument);
    const Buffer& got = result.outputs.buffers()[output++];
    for (std::size_t cell = 0; cell < expected.type().count(); ++cell, ++cells) {
      if (!is_cell_right(got, expected, cell, exercise.tolerance) && wrong++ == 0)
        first = wrong_cell_text(got, expected, cell, result.poison);
    }
  }
  if (wrong == 0) return "a cell of the output is never written.";
  if (cells == 1) return first;
  return fmt::format("{} of the {} cells {} wrong. {}", grouped(wrong), grouped(cells),
                     wrong == 1 ? "is" : "are", first);
}

}  // namespace warpglass
