// A submission's parameters are its exercise's arguments, in their order.
#pragma once

#include "core/model/user_kernel.hpp"
#include "core/run/lone_kernel.hpp"
#include "cuda/compiler/binding/signature.hpp"

namespace warpglass::user {

// Fails with Cause::bad_request and the reason.
LoneKernel bind_exercise(const Signature& signature, const Exercise& exercise);
// The statements that call the submission's host function, given `launcher` and `work`.
std::string call_of_entry(const Exercise& exercise);
// The operation that the source is for. That of an exercise lasts as long as the process, which is a child.
const Operation& operation_in(const KernelSource& source);

}  // namespace warpglass::user
