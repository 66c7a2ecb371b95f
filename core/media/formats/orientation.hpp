#pragma once

#include "core/media/formats/decoding.hpp"

namespace warpglass::formats {

// From an EXIF block, with or without its "Exif" prefix. 1 (upright) if it has none, or makes no sense.
int exif_orientation(Bytes exif);

// Undoes EXIF orientations 2 to 8; any other value leaves the pixels as they are.
Canvas made_upright(Canvas stored, int orientation);

}  // namespace warpglass::formats
