#include "core/base/language.hpp"

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass {

Language language_of(std::string_view text, const std::string& name) {
  for (const Language language : {Language::python, Language::fortran, Language::ptx}) {
    if (lower_case(name).ends_with(ending_of(language))) return language;
  }
  if (text.find("__global__") != nowhere) return Language::cuda;
  for (const std::string_view line : lines_of(text)) {
    const auto [word, rest] = first_word(line);
    if (word == ".version") return Language::ptx;
    if (!line.ends_with(';') &&
        (word == "import" || (word == "from" && find_word(rest, "import") != nowhere)))
      return Language::python;
    if (lower_case(std::string(word)) == "subroutine") return Language::fortran;
  }
  return Language::cuda;
}

const char* ending_of(Language language) {
  return std::array{".cu", ".py", ".f90", ".ptx"}[static_cast<std::size_t>(language)];
}

std::string_view comment_mark(Language language) {
  return std::array{"//", "#", "!", "//"}[static_cast<std::size_t>(language)];
}

}  // namespace warpglass
