#pragma once

#include "core/base/progress.hpp"
#include "core/model/image.hpp"

namespace warpglass {

// Catmull-Rom, widened when shrinking so that nothing aliases. Colours are weighted by alpha, so that
// the hidden colour of a transparent pixel does not bleed into its neighbours.
Image resample(const Image& source, Size size, const Progress& progress = {});

}  // namespace warpglass
