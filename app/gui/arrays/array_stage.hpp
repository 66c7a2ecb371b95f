// In place of the picture, for an array operation: its inputs and its output, side by side.
#pragma once

#include "app/gui/panels/placement.hpp"

namespace warpglass::gui {

// What the stage keeps from frame to frame.
struct ArrayTextures {
  // The part of an array that is on the screen. It is painted again only when that changes.
  struct Painted {
    render::Texture texture;
    std::tuple<std::uint64_t, double, double, double, Size> shows{};
  };

  std::map<std::string, Painted> painted;
  // A sparse matrix is far larger than its vectors, so it has a camera of its own.
  Camera sparse_camera;
  std::tuple<const Operation*, Size, Size> framed{};
  // An exercise's inputs, expected outputs and actual outputs.
  using ExerciseColumn = std::vector<ArrayView>;
  std::array<ExerciseColumn, 3> columns;
  std::tuple<std::shared_ptr<const Exercise>, std::shared_ptr<const Grading>, std::size_t> columns_show;
};

void array_stage(Frame& frame, Rect area);

// Down to the numbers, where the cells are large enough.
void draw_heat_map(Frame& frame, const Placement& place, const ArrayView& view);
// Only the entries that are stored. `parts` are the views of the row starts, the columns and the values.
void draw_sparse_matrix(Frame& frame, const Placement& place, std::span<const ArrayView> parts);

}  // namespace warpglass::gui
