#include "cuda/ptx/lexer.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace warpglass::ptx {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%';
}

}  // namespace

bool Lexer::at_name() const { return !token_.empty() && starts_name(token_[0]); }

void Lexer::skip_blanks() {
  const auto skip_past = [&](std::string_view end) {
    at_ = std::min(text_.find(end, at_ + 2), text_.size() - end.size()) + end.size();
  };
  while (at_ < text_.size()) {
    if (static_cast<unsigned char>(text_[at_]) <= ' ') {
      ++at_;
    } else if (text_.substr(at_).starts_with("//")) {
      skip_past("\n");
    } else if (text_.substr(at_).starts_with("/*")) {
      skip_past("*/");
    } else {
      return;
    }
  }
}

// An opcode keeps its modifiers, but `.reg.b32` is two directives.
std::size_t Lexer::end_of_word() const {
  const bool directive = text_[at_] == '.';
  const bool decimal = is_digit(text_[at_]) && text_.substr(at_ + 1, 1).find_first_of("xXfFdD") != 0;
  std::size_t end = at_ + 1;
  for (; end < text_.size(); ++end) {
    const char c = text_[end];
    if (c == ':' && text_.substr(end).starts_with("::")) {
      ++end;
    } else if (const bool exponent = decimal && (c == '-' || c == '+') && (text_[end - 1] | ' ') == 'e';
               !starts_name(c) && !is_digit(c) && (c != '.' || directive) && !exponent) {
      break;
    }
  }
  return end;
}

void Lexer::advance() {
  skip_blanks();
  std::size_t end = std::min(at_ + 1, text_.size());
  if (const char c = at_ < text_.size() ? text_[at_] : ' '; starts_name(c) || is_digit(c) || c == '.') {
    end = end_of_word();
  } else if (c == '"') {
    while (end < text_.size() && text_[end] != '"') end += text_[end] == '\\' ? 2 : 1;
    end = std::min(end + 1, text_.size());
  }
  token_ = text_.substr(at_, end - at_);
  at_ = end;
}

std::string_view Lexer::take() {
  if (token_.empty()) fail_wanting("more");
  const std::string_view token = token_;
  advance();
  return token;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail_wanting(token);
}

std::string_view Lexer::take_name() {
  if (!at_name()) fail_wanting("a name");
  return take();
}

void Lexer::fail_wanting(std::string_view wanted) const {
  fail(Cause::unavailable, "The interpreter cannot read line {} of the PTX: it expects {}, and finds {}.",
       1 + std::ranges::count(text_.substr(0, at_), '\n'), wanted,
       token_.empty() ? "the end" : '`' + printable(token_.substr(0, 60)) + '`');
}

}  // namespace warpglass::ptx
