#pragma once

#include "core/model/finding.hpp"

namespace warpglass::user {

// Characters that web pages and word processors put in place of C++'s own, outside comments and strings.
Findings pasted_characters(std::string_view text);

// For one in an included file: a sentence about the first that g++ has complained of, or nothing.
std::string pasted_character_in_log(std::string_view log);

}  // namespace warpglass::user
