#pragma once

#include "core/model/code_listing.hpp"
#include "cuda/ptx/program.hpp"

namespace warpglass::user {

// Runs ptxas on one kernel, and for the listings nvdisasm too. Answers are kept. Where a tool is missing or
// refuses, the answer has what could be had, and says why.
KernelCode assemble(const ptx::Program& program, const ptx::Function& kernel, int architecture,
                    bool with_listings);

}  // namespace warpglass::user
