#pragma once

#include <span>
#include <string_view>

namespace warpglass {

struct Term {
  const char* word;
  const char* meaning;
};

std::span<const Term> glossary();
// In any case, and also in the plural or with punctuation after it. Empty if it is no term.
std::string_view meaning_of(std::string_view word);

}  // namespace warpglass
