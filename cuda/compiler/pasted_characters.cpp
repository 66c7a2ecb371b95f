#include "cuda/compiler/pasted_characters.hpp"

#include <algorithm>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass::user {
namespace {

constexpr std::size_t most_findings = 8;

struct LookAlike {
  std::u32string_view characters;
  const char* name;
  const char* remedy;
};

constexpr std::array<LookAlike, 14> look_alikes{{
    {U"\u00A0\u202F\u2007", "a no-break space", "Replace it with an ordinary space."},
    {U"\u200B\uFEFF\u2060", "a zero-width space", "It is invisible: type that part of the line again."},
    {U"\u00AD\u200C\u200D\u200E\u200F\u202A\u202B\u202C\u202D\u202E\u2028\u2029",
     "an invisible formatting character", "Type that part of the line again."},
    {U"\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200A", "a typographic space",
     "Replace it with an ordinary space."},
    {U"\u3000", "a full-width space", "Replace it with an ordinary space."},
    {U"\u201C\u201D\u201E\u00AB\u00BB", "a curly quote", "Replace it with the straight \"."},
    {U"\u2018\u2019\u201A\u00B4", "a curly quote", "Replace it with the straight '."},
    {U"\u2010\u2011\u2012\u2013\u2014\u2212", "a typographic dash or minus sign",
     "Replace it with -, or with --."},
    {U"\u00D7\u2217\u00B7", "a multiplication sign", "Replace it with *."},
    {U"\u2264\u2265\u2260", "a mathematical comparison sign", "Write <=, >= or !=."},
    {U"\u037E", "a Greek question mark", "Replace it with ;."},
    {U"\uFF1B", "a full-width semicolon", "Replace it with the ASCII semicolon."},
    {U"\uFF0C\u3001", "a full-width comma", "Replace it with the ASCII comma."},
    {U"\uFF08\uFF09", "a full-width bracket", "Replace it with the ASCII bracket."},
}};

// Empty for a character that may be meant, such as a letter in a name.
std::string description_of(char32_t code, std::string_view bytes) {
  if (code == 0xFFFD && bytes.size() == 1) {
    return fmt::format(
        "the byte 0x{:02X}, which is neither ASCII nor UTF-8. It may be a no-break space or a curly quote from a "
        "word processor. Type that part of the line again.",
        static_cast<unsigned char>(bytes[0]));
  }
  const auto number = static_cast<std::uint32_t>(code);
  const auto* const known = std::ranges::find_if(look_alikes, [&](const LookAlike& each) {
    return each.characters.find(code) != std::u32string_view::npos;
  });
  if (known != look_alikes.end()) return fmt::format("{} (U+{:04X}). {}", known->name, number, known->remedy);
  if (code < 0xFF01 || code > 0xFF5E) return {};
  return fmt::format("a full-width {} (U+{:04X}). Replace it with the ASCII one.",
                     static_cast<char>(code - 0xFEE0), number);
}

}  // namespace

Findings pasted_characters(std::string_view text) {
  const std::string code = code_only(text);
  Findings findings;
  std::vector<std::string> descriptions;
  std::vector<int> repeats;
  int line = 1;
  int column = 0;
  for (std::string_view rest = code; !rest.empty();) {
    const std::string_view before = rest;
    const char32_t character = take_code_point(rest);
    line += character == '\n' ? 1 : 0;
    column = character == '\n' ? 0 : column + 1;
    if (character < 128) continue;
    const std::string description = description_of(character, before.substr(0, before.size() - rest.size()));
    if (const auto seen = std::ranges::find(descriptions, description); seen != descriptions.end()) {
      ++repeats[static_cast<std::size_t>(seen - descriptions.begin())];
    } else if (!description.empty() && findings.size() < most_findings) {
      descriptions.push_back(description);
      repeats.push_back(0);
      findings.push_back(
          {FindingKind::compile_error,
           fmt::format("It does not compile{}: column {} holds {}", on_line(line), column, description),
           line});
    }
  }
  for (std::size_t i = 0; i < findings.size(); ++i) {
    if (repeats[i] != 0) findings[i].message += fmt::format(" The file has {} more.", grouped(repeats[i]));
  }
  return findings;
}

std::string pasted_character_in_log(std::string_view log) {
  const std::size_t error = log.find(": error: ");
  if (error == std::string_view::npos) return {};
  const std::size_t begin = log.find_last_of("/\n", error) + 1;
  for (std::string_view rest = log.substr(error, log.find('\n', error) - error); !rest.empty();) {
    if (const std::string description = description_of(take_code_point(rest), ""); !description.empty())
      return fmt::format(" {} holds {}", printable(log.substr(begin, error - begin)), description);
  }
  return {};
}

}  // namespace warpglass::user
