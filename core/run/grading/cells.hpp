// The cells of an exercise's arrays, compared and put into words.
#pragma once

#include "core/model/exercise.hpp"
#include "core/model/finding.hpp"
#include "core/run/result.hpp"

namespace warpglass {

struct WrongCell {
  std::size_t output = 0;
  std::size_t index = 0;
};

bool is_cell_right(const Buffer& got, const Buffer& expected, std::size_t index, double tolerance);
std::optional<WrongCell> first_wrong_cell(const Exercise& exercise, std::size_t case_index,
                                          const BufferSet& outputs);

std::string cell_name(const Buffer& buffer, std::size_t index);  // b[2][0]
// "never written" if it holds `poison`.
std::string cell_value(const Buffer& buffer, std::size_t index, std::optional<Pixel> poison = {});
std::string wrong_cell_text(const Buffer& got, const Buffer& expected, std::size_t index, Pixel poison);
// For a result that is not right.
std::string wrong_cells_text(const Result& result);

}  // namespace warpglass
