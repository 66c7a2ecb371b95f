#include "cuda/instrument/shared_declarations.hpp"

#include <algorithm>

#include "cuda/instrument/source_text.hpp"

namespace warpglass::emulator {
namespace {

// Qualifiers and the type may stand before the keyword, on its line.
std::size_t start_of_declaration(std::string_view code, std::size_t keyword) {
  const std::size_t before = code.find_last_of(";{}):\n", keyword);
  return before == nowhere ? 0 : before + 1;
}

bool remove_word(std::string& code, std::string_view word) {
  const std::size_t at = find_word(code, word);
  if (at != nowhere) code.erase(at, word.size());
  return at != nowhere;
}

// A struct takes the declaration as it is, so that nothing here has to understand a type.
std::string as_references(std::string declaration, const std::string& holder) {
  std::ranges::replace(declaration, '\n', ' ');
  const bool dynamic = remove_word(declaration, "extern");
  for (const char* word : {"__shared__", "static", "__device__"}) remove_word(declaration, word);
  std::string references;
  for (const std::string_view part : split_list(declaration)) {
    const std::string name(name_before(part, part.find('[')));
    references.append(" static thread_local auto& ").append(name).append(" = warpglass::emulator::");
    references.append(dynamic ? "dynamic" : "static").append("_shared_as<decltype(").append(holder);
    references.append("::").append(name).append(")>(\"").append(name).append("\");");
  }
  // An array of unknown size may only come last, after another member.
  return "struct " + holder + " { char warpglass_first; " + declaration + "; };" + references;
}

}  // namespace

std::string rewrite_shared_declarations(std::string_view source) {
  const std::string code = code_only(source);
  std::vector<Edit> edits;
  for (std::size_t at = find_word(code, "__shared__"); at != nowhere;
       at = find_word(code, "__shared__", at + 1)) {
    const std::size_t begin = start_of_declaration(code, at);
    const std::size_t end = code.find(';', at);
    if (end == nowhere) break;
    const std::string declaration = code.substr(begin, end - begin);
    // In a macro it stays plain thread-local storage.
    if (declaration.find_first_of("#\\{=") != nowhere) continue;
    edits.push_back({begin, end + 1, as_references(declaration, "warpglass_shared_" + std::to_string(at))});
  }
  return edited(source, edits);
}

}  // namespace warpglass::emulator
