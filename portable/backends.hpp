#pragma once

#include "core/model/backend.hpp"

namespace warpglass {

// Each fails with the reason and the remedy. Device -1 is the first GPU, or else the first of any kind.
std::unique_ptr<Backend> start_opencl(int device);
std::unique_ptr<Backend> start_openacc(int device);

void register_portable_variants();

}  // namespace warpglass
