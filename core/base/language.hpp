#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace warpglass {

enum class Language : std::uint8_t { cuda, python, fortran, ptx };

constexpr auto names_of(Language /*tag*/) { return std::array{"cuda", "python", "fortran", "ptx"}; }

// By the name's ending. Labs and drafts keep a text without a name, so otherwise the text decides.
Language language_of(std::string_view text, const std::string& name = {});
const char* ending_of(Language language);  // with its dot
std::string_view comment_mark(Language language);

}  // namespace warpglass
