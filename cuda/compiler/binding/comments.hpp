// What comments say about a kernel's parameters, as in `// amount: 0 to 1, default 0.75` and `// in: 3
// channels`. A comment that starts like one of these and is wrong fails with Cause::bad_file.
#pragma once

#include "core/model/filter.hpp"
#include "cuda/compiler/binding/signature.hpp"

namespace warpglass::user {

bool has_range(std::string_view text, std::string_view name);
FilterParameter filter_parameter(const Declared& number, std::string_view text);
std::optional<std::size_t> stated_channels(std::string_view text, std::string_view name);

}  // namespace warpglass::user
