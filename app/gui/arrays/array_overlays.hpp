// What a cell of an array operation's output is made from, drawn over the arrays.
#pragma once

#include "app/gui/panels/placement.hpp"

namespace warpglass::gui {

// The row and the column of a product's cell, and the tiles of its block. Returns a sentence about them.
std::string draw_product_cell(const Plan& plan, PixelAt cell, const Placement& a, const Placement& b,
                              const Placement& out);
// The entries of a sparse row, in the matrix and in x.
std::string draw_sparse_row(const ShownResult& result, int row, const Placement& matrix, const Placement& x);

// The runs are in an array's own rows, of this width. It may be drawn with others.
std::vector<PixelRun> as_drawn(const std::vector<PixelRun>& runs, int width, const Placement& place);

}  // namespace warpglass::gui
