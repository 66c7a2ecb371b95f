// Kernels in other languages than CUDA C++. Each becomes a lone kernel. As for CUDA, the user's errors are
// findings, and a failure is this computer's.
#pragma once

#include "cuda/compiler/toolchain.hpp"

namespace warpglass::user {

void build_python(const std::string& folder, Build& build, int gpu);
void build_fortran(const std::string& folder, Build& build, bool for_gpu);
void build_ptx(Build& build, int gpu);
// Of a build that has its PTX.
GpuCode build_probed_ptx(const Build& build, int architecture);

// Starts Python, and has it load and try the package that the text uses. The next build uses that process.
void warm_up_python(const std::string& folder, const Build& build);

}  // namespace warpglass::user
