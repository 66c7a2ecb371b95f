#pragma once

#include "core/model/backend.hpp"
#include "core/run/lone_kernel.hpp"

namespace warpglass {

// Each fails with the reason and the remedy. Device -1 is the first GPU, or else the first of any kind.
std::unique_ptr<Backend> start_opencl(int device);
std::unique_ptr<Backend> start_openacc(int device);
// `offloads` says whether the library holds code for a GPU.
std::unique_ptr<Backend> start_fortran(const LoneKernel& kernel, const std::string& library, bool offloads);

void register_portable_variants();

}  // namespace warpglass
