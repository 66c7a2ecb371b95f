// Just enough reading of C++ source to find its functions, and to edit a few constructs in place. No edit
// moves a line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

inline constexpr std::size_t nowhere = std::string_view::npos;

// The same length, with comments, `#if 0` lines and the insides of literals turned into spaces.
std::string code_only(std::string_view source);

bool is_name_character(char c);
std::size_t find_word(std::string_view code, std::string_view word, std::size_t from = 0);
// The name that ends last before `end`, skipping white space; empty if something else is there.
std::string_view name_before(std::string_view code, std::size_t end);
// The bracket that closes the ( [ or { at `open`.
std::size_t closing_bracket(std::string_view code, std::size_t open);
// At commas outside all brackets, angle brackets included.
std::vector<std::string_view> split_list(std::string_view code);
// Without their line ends.
std::vector<std::string_view> lines_of(std::string_view source);
// A line without its indent, as a terminal can show it.
std::string source_excerpt(std::string_view line);
int line_at(std::string_view source, std::size_t position);

struct Edit {
  std::size_t begin;
  std::size_t end;
  std::string text;
};

// The edits are in order. Line ends that one removes are put back after it.
std::string edited(std::string_view source, const std::vector<Edit>& edits);

}  // namespace warpglass
