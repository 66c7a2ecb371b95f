#include "cuda/compiler/binding/signature.hpp"

#include <algorithm>
#include <cctype>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass::user {

bool Declared::is_pointer() const { return type.find_first_of("*[") != nowhere; }

bool Declared::points_to_const() const { return find_word(type, "const") < type.find_first_of("*["); }

bool Declared::has_type(std::string_view listed_words) const {
  return std::ranges::any_of(words_of(listed_words),
                             [&](std::string_view word) { return find_word(type, word) != nowhere; });
}

bool Declared::is_floating() const {
  return has_type("float float2 float3 float4 double double2 half __half");
}

std::vector<std::string> Declared::name_words() const {
  std::string spaced;
  for (unsigned char before = 0; const unsigned char c : name) {
    if (std::isupper(c) != 0 && std::isupper(before) == 0) spaced += ' ';
    spaced += std::isalpha(c) != 0 ? static_cast<char>(std::tolower(c)) : ' ';
    before = c;
  }
  const std::vector<std::string_view> words = words_of(spaced);
  return {words.begin(), words.end()};
}

Declared read_declaration(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char c) { return std::isspace(c) != 0; }, ' ');
  const std::size_t equals = std::min(line.find('='), line.size());
  Declared declared{"", std::string(trimmed(line.substr(0, equals))),
                    std::string(trimmed(line.substr(std::min(equals + 1, line.size()))))};
  const std::string_view last = name_before(declared.type, declared.type.find('['));
  const auto at = static_cast<std::size_t>(last.data() - declared.type.data());
  if (at == 0 || is_listed("int unsigned long short char float double const __restrict__ __restrict", last))
    return declared;
  declared.name = last;
  declared.type = std::string(trimmed(declared.type.erase(at, last.size())));
  return declared;
}

}  // namespace warpglass::user
