#pragma once

#include "cuda/compiler/binding/binding.hpp"

namespace warpglass::user {

// Settles what the signature leaves open, by watching the kernel on a small picture in the interpreter. It
// notes what stays in doubt, and fails with Cause::bad_request if the kernel turns out not to fit.
void settle_by_trial(Binding& binding, const Operation& operation, const std::string& ptx,
                     const std::string& entry);

}  // namespace warpglass::user
