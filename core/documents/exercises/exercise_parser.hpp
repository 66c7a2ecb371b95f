#pragma once

#include "core/model/exercise.hpp"

namespace warpglass {

// Everything but the right outputs, which are zeros, and the starter. Pictures are looked for in `folder`.
// Without `with_inputs`, the arrays have no bytes. A failure has the line and the cause.
Exercise parse_exercise(std::string_view toml, const std::string& folder, bool with_inputs);

}  // namespace warpglass
