#include "core/base/syntax.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <string>

namespace warpglass {
namespace {

constexpr std::string_view keywords =
    " auto bool break case char class const constexpr continue default do double else enum extern false float for if"
    " inline int long namespace nullptr reinterpret_cast return short signed size_t sizeof static static_cast struct"
    " switch template true typedef typename unsigned using void volatile while"
    " buffer constant global kernel layout readonly uniform writeonly ivec2 uchar uint uvec3 uvec4 vec2 vec3 vec4"
    " dim3 float2 float3 float4 int2 int3 int4 uchar2 uchar3 uchar4 uint2 uint3 uint4 ";
constexpr std::string_view python_keywords =
    " False None True and as break continue def elif else for from if import in not or pass range return while with ";
constexpr std::string_view fortran_keywords =
    " bind call contains dimension do else end if implicit integer intent module none out real subroutine then use value ";
constexpr std::string_view builtins = " threadIdx blockIdx blockDim gridDim warpSize ";

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }
bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

bool listed(std::string_view list, std::string_view word) {
  return list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

std::string_view while_true(std::string_view text, std::size_t from, bool (*test)(char)) {
  return {text.begin(), std::find_if_not(text.begin() + from, text.end(), test)};
}

std::string_view quoted(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return text.substr(0, end + 1);
}

// Comments and words are all that differ in Python and Fortran.
std::optional<Token> own_token(std::string_view text, Language language) {
  if (language != Language::python && language != Language::fortran) return std::nullopt;
  if (text.starts_with(comment_mark(language)))
    return Token{text.starts_with("!$") ? TokenKind::builtin : TokenKind::comment,
                 text.substr(0, text.find('\n'))};
  if (text[0] == '/') return Token{TokenKind::plain, text.substr(0, 1)};
  if (!in_word(text[0]) || is_digit(text[0])) return std::nullopt;
  const std::string_view word = while_true(text, 1, in_word);
  if (listed(language == Language::python ? python_keywords : fortran_keywords, word))
    return Token{TokenKind::keyword, word};
  if (listed(" cuda tl triton ", word) || listed(builtins, word)) return Token{TokenKind::builtin, word};
  return Token{language == Language::python && text.substr(word.size()).starts_with('(') ? TokenKind::function
                                                                                         : TokenKind::plain,
               word};
}

Token next_token(std::string_view text, Language language = Language::cuda) {
  if (const auto own = own_token(text, language)) return *own;
  if (text.starts_with("//")) return {TokenKind::comment, text.substr(0, text.find('\n'))};
  if (text.starts_with("/*")) {
    const std::size_t end = text.find("*/", 2);
    return {TokenKind::comment, end == std::string_view::npos ? text : text.substr(0, end + 2)};
  }
  if (text[0] == '"' || text[0] == '\'') return {TokenKind::number, quoted(text)};
  if (text[0] == '#') return {TokenKind::keyword, while_true(text, 1, in_word)};
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
    return {TokenKind::number,
            while_true(text, 1, [](char c) { return in_word(c) || c == '.' || c == '\''; })};
  }
  if (!in_word(text[0])) {
    return {TokenKind::plain, while_true(text, 1, [](char c) {
              return !in_word(c) && std::string_view("/\"'#.!").find(c) == std::string_view::npos;
            })};
  }
  const std::string_view word = while_true(text, 1, in_word);
  if (word.starts_with("__") || word.starts_with("atomic") || word.starts_with("gl_") ||
      word.starts_with("get_") || listed(builtins, word))
    return {TokenKind::builtin, word};
  if (listed(keywords, word)) return {TokenKind::keyword, word};
  return {text.substr(word.size()).starts_with('(') ? TokenKind::function : TokenKind::plain, word};
}

std::vector<SourceLine> highlight_as(std::string_view source, Language language) {
  std::vector<SourceLine> lines(1);
  while (!source.empty()) {
    Token token = next_token(source, language);
    source.remove_prefix(token.text.size());
    for (std::size_t end = token.text.find('\n'); end != std::string_view::npos;
         end = token.text.find('\n')) {
      if (end > 0) lines.back().push_back({token.kind, token.text.substr(0, end)});
      lines.emplace_back();
      token.text.remove_prefix(end + 1);
    }
    if (!token.text.empty()) lines.back().push_back(token);
  }
  return lines;
}

}  // namespace

std::vector<SourceLine> highlight(std::string_view source) {
  return highlight_as(source, language_of(source));
}

std::vector<bool> lines_inside_comments(std::string_view source) {
  std::vector<bool> inside{false};
  for (std::size_t at = 0; at < source.size();) {
    const char c = source[at];
    if (c == '\n') inside.push_back(false);
    if (c != '/' && c != '"' && c != '\'' && !is_digit(c)) {
      ++at;
      continue;
    }
    const Token token = next_token(source.substr(at));
    inside.insert(inside.end(), static_cast<std::size_t>(std::ranges::count(token.text, '\n')),
                  token.kind == TokenKind::comment);
    at += token.text.size();
  }
  return inside;
}

SourceLine highlight_line(std::string_view line, bool inside_comment, Language language) {
  const std::size_t start =
      inside_comment ? std::min(std::min(line.find("*/"), line.size()) + 2, line.size()) : 0;
  SourceLine tokens = std::move(highlight_as(line.substr(start), language).front());
  if (start > 0) tokens.insert(tokens.begin(), {TokenKind::comment, line.substr(0, start)});
  return tokens;
}

std::string essence_of(std::string_view source) {
  source = source.substr(0, source.find("WARPGLASS_VARIANT("));
  std::string kept;
  while (!source.empty()) {
    const std::string_view line = source.substr(0, source.find('\n'));
    source.remove_prefix(std::min(line.size() + 1, source.size()));
    const bool preamble = line.empty() || line.starts_with("//") || line.starts_with("# ") ||
                          line.starts_with("! ") || line.starts_with("#include") || line == "namespace {";
    if (!kept.empty() || !preamble) kept += std::string(line) + "\n";
  }
  return kept.erase(kept.find_last_not_of('\n') + 1);
}

}  // namespace warpglass
