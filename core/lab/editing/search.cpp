#include "core/lab/editing/search.hpp"

#include <utility>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass::editing {
namespace {

constexpr std::string_view brackets = "([{)]}";

std::size_t partner_of(std::string_view code, std::size_t place) {
  const std::size_t kind = brackets.find(code[place]);
  if (kind == nowhere) return nowhere;
  const char other = brackets[(kind + 3) % brackets.size()];
  int depth = 0;
  // Going back from the first byte wraps around, which ends the loop too.
  for (std::size_t at = place; at < code.size(); at = kind < 3 ? at + 1 : at - 1) {
    if (code[at] == code[place]) ++depth;
    if (code[at] == other && --depth == 0) return at;
  }
  return nowhere;
}

}  // namespace

std::vector<TextRange> find_all(std::string_view text, std::string_view wanted, bool match_case) {
  const std::string lower_text = match_case ? "" : lower_case(std::string(text));
  const std::string lower_wanted = match_case ? "" : lower_case(std::string(wanted));
  if (!match_case) std::tie(text, wanted) = std::tie(lower_text, lower_wanted);
  std::vector<TextRange> matches;
  for (std::size_t at = 0; !wanted.empty() && (at = text.find(wanted, at)) != nowhere; at += wanted.size())
    matches.push_back({at, at + wanted.size()});
  return matches;
}

std::optional<TextRange> nearest_match(std::span<const TextRange> matches, std::size_t place, bool forwards) {
  if (matches.empty()) return std::nullopt;
  const auto next = static_cast<std::size_t>(
      std::ranges::lower_bound(matches, place, {}, &TextRange::anchor) - matches.begin());
  return matches[(forwards ? next : next + matches.size() - 1) % matches.size()];
}

void replace_all(TextBuffer& buffer, std::span<const TextRange> matches, std::string_view with) {
  if (matches.empty()) return;
  const std::size_t begin = matches.front().begin();
  std::string text;
  for (std::size_t copied = begin; const TextRange match : matches)
    text.append(buffer.text({std::exchange(copied, match.end()), match.begin()})).append(with);
  buffer.replace({begin, matches.back().end()}, text, TextRange::at(begin + with.size()));
}

std::optional<std::pair<std::size_t, std::size_t>> matching_brackets(std::string_view code,
                                                                     std::size_t caret) {
  for (const std::size_t place : {caret - 1, caret}) {
    if (const std::size_t partner = place < code.size() ? partner_of(code, place) : nowhere;
        partner != nowhere)
      return std::pair(place, partner);
  }
  return std::nullopt;
}

std::optional<TextRange> range_at(std::string_view text, int line, int column) {
  std::size_t start = 0;
  for (int number = 1; number < line; ++number, ++start) {
    if (start = text.find('\n', start); start == nowhere) return std::nullopt;
  }
  const std::string_view own = text.substr(start, text.find('\n', start) - start);
  const std::size_t first = own.find_first_not_of(" \t");
  if (line < 1 || first == nowhere) return std::nullopt;
  const std::size_t end = own.find_last_not_of(" \t") + 1;
  if (column < 1) return TextRange{start + first, start + end};
  // A missing semicolon is reported just past the line's end.
  const std::size_t begin = std::clamp(static_cast<std::size_t>(column) - 1, first, end - 1);
  const auto letters =
      static_cast<std::size_t>(std::ranges::find_if_not(own.substr(begin), is_word_byte) - own.begin());
  return TextRange{start + begin, start + std::max(letters, begin + 1)};
}

Difference::Difference(std::string_view old_text, std::string_view new_text)
    : begin(static_cast<std::size_t>(std::ranges::mismatch(old_text, new_text).in1 - old_text.begin())),
      old_end(old_text.size()),
      new_end(new_text.size()) {
  for (; std::min(old_end, new_end) > begin && old_text[old_end - 1] == new_text[new_end - 1]; --old_end)
    --new_end;
}

std::optional<TextRange> Difference::follow(TextRange range) const {
  if (range.end() <= begin) return range;
  if (range.begin() < old_end) return std::nullopt;
  return TextRange{range.anchor + new_end - old_end, range.caret + new_end - old_end};
}

}  // namespace warpglass::editing
