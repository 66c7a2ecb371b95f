#pragma once

#include "core/documents/labs/lab_file.hpp"

namespace warpglass {

// Fails unless everything in a lab that was read is safe to draw and to index with.
void check_lab(const LabFile& lab);

}  // namespace warpglass
