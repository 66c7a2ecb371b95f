#pragma once

#include "core/model/exercise.hpp"

namespace warpglass {

// Builds a teacher's reference, and runs it in a process of its own for each case's right outputs. `folder`
// is where its headers are. With `sanitize`, it also finds accesses out of bounds. A failure has the line and
// the cause.
void run_reference(Exercise& exercise, std::string_view source, const std::string& folder, bool sanitize);

}  // namespace warpglass
