#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>

namespace warpglass {
namespace {

std::size_t end_of_line_comment(std::string_view source, std::size_t at) {
  while ((at = source.find('\n', at + 1)) != nowhere && source[at - 1] == '\\') {
  }
  return std::min(at, source.size());
}

std::size_t end_of_literal(std::string_view source, std::size_t open) {
  std::size_t at = open + 1;
  while (at < source.size() && source[at] != source[open] && source[at] != '\n')
    at += source[at] == '\\' ? 2 : 1;
  return std::min(at, source.size());
}

// Old attempts are often left between `#if 0` and its `#else` or `#endif`.
void blank_disabled_lines(std::string& code) {
  int depth = 0;
  for (std::size_t at = 0, end = 0; at < code.size(); at = end + 1) {
    end = std::min(code.find('\n', at), code.size());
    if (depth == 0 && std::string_view(code).substr(at, end - at).find('#') == nowhere) continue;
    std::string line = code.substr(at, end - at);
    std::erase_if(line, [](char c) { return c == ' ' || c == '\t'; });
    if (depth > 0 ? line.starts_with("#if") : line == "#if0") {
      ++depth;
    } else if (depth > 0 && (line.starts_with("#endif") || (depth == 1 && line.starts_with("#el")))) {
      --depth;
    } else if (depth > 0) {
      code.replace(at, end - at, end - at, ' ');
    }
  }
}

}  // namespace

std::string code_only(std::string_view source) {
  std::string code(source);
  const auto blank = [&](std::size_t begin, std::size_t end) {
    std::replace_if(code.data() + begin, code.data() + end, [](char c) { return c != '\n'; }, ' ');
    return end;
  };
  for (std::size_t at = 0; at < source.size();) {
    const std::string_view rest = source.substr(at);
    const auto digit_separator = [&] {
      return at > 0 && std::isxdigit(static_cast<unsigned char>(source[at - 1])) != 0;
    };
    if (rest.starts_with("//")) {
      at = blank(at, end_of_line_comment(source, at));
    } else if (rest.starts_with("/*")) {
      const std::size_t close = source.find("*/", at + 2);
      at = blank(at, close == nowhere ? source.size() : close + 2);
    } else if (rest[0] == '"' || (rest[0] == '\'' && !digit_separator())) {
      at = blank(at + 1, end_of_literal(source, at)) + 1;
    } else {
      ++at;
    }
  }
  blank_disabled_lines(code);
  return code;
}

bool is_name_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::size_t find_word(std::string_view code, std::string_view word, std::size_t from) {
  for (std::size_t at = code.find(word, from); at != nowhere; at = code.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_name_character(code[at - 1])) &&
        (end == code.size() || !is_name_character(code[end])))
      return at;
  }
  return nowhere;
}

std::string_view name_before(std::string_view code, std::size_t end) {
  end = std::min(end, code.size());
  while (end > 0 && std::isspace(static_cast<unsigned char>(code[end - 1])) != 0) --end;
  std::size_t begin = end;
  while (begin > 0 && is_name_character(code[begin - 1])) --begin;
  return code.substr(begin, end - begin);
}

std::size_t closing_bracket(std::string_view code, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < code.size(); ++at) {
    if (code[at] == '(' || code[at] == '[' || code[at] == '{') ++depth;
    if ((code[at] == ')' || code[at] == ']' || code[at] == '}') && --depth == 0) return at;
  }
  return nowhere;
}

std::vector<std::string_view> split_list(std::string_view code) {
  std::vector<std::string_view> parts;
  std::size_t begin = 0;
  int angles = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] == '(' || code[at] == '[' || code[at] == '{') {
      at = std::min(closing_bracket(code, at), code.size() - 1);
    } else if (code[at] == '<' || code[at] == '>') {
      angles += code[at] == '<' ? 1 : -1;
    } else if (code[at] == ',' && angles == 0) {
      parts.push_back(code.substr(begin, at - begin));
      begin = at + 1;
    }
  }
  parts.push_back(code.substr(begin));
  return parts;
}

std::vector<std::string_view> lines_of(std::string_view source) {
  std::vector<std::string_view> lines;
  for (const auto line : std::views::split(source, '\n')) lines.emplace_back(line.begin(), line.end());
  return lines;
}

std::string source_excerpt(std::string_view line) {
  std::string text(line);
  std::ranges::replace_if(text, [](char c) { return c == '\t' || c == '\r'; }, ' ');
  return printable(trimmed(text));
}

int line_at(std::string_view source, std::size_t position) {
  return 1 + static_cast<int>(std::ranges::count(source.substr(0, position), '\n'));
}

std::string edited(std::string_view source, const std::vector<Edit>& edits) {
  std::string result;
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    if (edit.begin < copied) continue;
    result += source.substr(copied, edit.begin - copied);
    result += edit.text;
    const auto lost = std::ranges::count(source.substr(edit.begin, edit.end - edit.begin), '\n') -
                      std::ranges::count(edit.text, '\n');
    if (lost > 0) result.append(static_cast<std::size_t>(lost), '\n');
    copied = edit.end;
  }
  return result += source.substr(copied);
}

}  // namespace warpglass
