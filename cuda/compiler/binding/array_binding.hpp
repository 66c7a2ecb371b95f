#pragma once

#include "core/run/lone_kernel.hpp"
#include "cuda/compiler/binding/signature.hpp"

namespace warpglass::user {

// What each parameter of a lone kernel gets, for an array operation. Fails if they do not fit.
LoneKernel bind_arrays(const Signature& signature, const Operation& operation);

}  // namespace warpglass::user
