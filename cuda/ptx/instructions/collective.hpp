#pragma once

#include "cuda/ptx/builder.hpp"

namespace warpglass::ptx {

// An instruction that waits for the lanes in `members`. Each lane offers the others the first source, and
// `finish` runs once all of them have.
Op& emit_collective(Builder& builder, Run finish, Value members, Value result,
                    std::array<Value, 3> sources = {});

}  // namespace warpglass::ptx
