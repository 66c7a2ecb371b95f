#pragma once

#include <string_view>

namespace warpglass::ptx {

// A token is a word, a directive, a string with its quotes, or one other character. At the end it is empty.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) { advance(); }

  [[nodiscard]] std::string_view peek() const { return token_; }
  [[nodiscard]] bool at_directive() const { return token_.starts_with('.'); }
  [[nodiscard]] bool at_number() const { return !token_.empty() && token_[0] >= '0' && token_[0] <= '9'; }
  [[nodiscard]] bool at_name() const;

  // Fails at the end.
  std::string_view take();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view take_name();
  // Fails with the line of the PTX, and the token that stands where `wanted` should.
  [[noreturn]] void fail_wanting(std::string_view wanted) const;

 private:
  void advance();
  void skip_blanks();
  [[nodiscard]] std::size_t end_of_word() const;

  std::string_view text_;
  std::size_t at_ = 0;
  std::string_view token_;
};

}  // namespace warpglass::ptx
