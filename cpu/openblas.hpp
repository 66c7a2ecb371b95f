#pragma once

#include "core/model/launcher.hpp"

namespace warpglass {

// The job's product, of these floats. OpenBLAS is loaded on first use, since it starts threads of its own.
void multiply_with_openblas(Launcher& host, const Work& work, const float* a, const float* b);

}  // namespace warpglass
