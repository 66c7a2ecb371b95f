#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>
#include "core/base/language.hpp"

namespace warpglass {

enum class TokenKind : std::uint8_t { plain, keyword, builtin, number, comment, function };

struct Token {
  TokenKind kind;
  std::string_view text;
};

using SourceLine = std::vector<Token>;

// Splits source code into lines of coloured pieces, which together are the whole text less its line ends.
std::vector<SourceLine> highlight(std::string_view source);

// For colouring only some lines of a long text: whether each starts inside a /* comment, and one line's
// pieces.
std::vector<bool> lines_inside_comments(std::string_view source);
SourceLine highlight_line(std::string_view line, bool inside_comment, Language language);

// A variant's file without the comment on top, its includes and its registration.
std::string essence_of(std::string_view source);

}  // namespace warpglass
