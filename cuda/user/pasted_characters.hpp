#pragma once

#include "core/user/finding.hpp"

namespace warpglass::user {

// Characters that web pages and word processors put in place of C++'s own, outside comments and strings.
Findings pasted_characters(std::string_view text);

}  // namespace warpglass::user
