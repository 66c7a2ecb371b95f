#pragma once

#include "core/documents/lessons/lesson.hpp"

namespace warpglass {

// "kernel variant=wide", or one such over another, with " / " between. Fails on anything else.
Quantity parse_quantity(std::string_view text, const JobWords& job);
// Adds one line of words, `code` and {quantities}.
void append_prose(Paragraph& paragraph, std::string_view line, const JobWords& job, bool with_bold);

}  // namespace warpglass
