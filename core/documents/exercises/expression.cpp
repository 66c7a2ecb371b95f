#include "core/documents/exercises/expression.hpp"

#include <charconv>
#include <cmath>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

// NOLINTBEGIN(misc-no-recursion): the length of the text bounds it
namespace warpglass {
namespace {

class Evaluator {
 public:
  Evaluator(std::string_view text, const Settings& values) : whole_(text), rest_(text), values_(&values) {}

  double all() {
    constexpr std::size_t longest = 200;
    if (whole_.size() > longest) fail(Cause::bad_file, "An expression has up to {} characters.", longest);
    const double value = sum();
    if (!trimmed(rest_).empty()) refuse();
    if (!std::isfinite(value)) fail(Cause::bad_file, "\"{}\" divides by zero.", printable(whole_));
    return value;
  }

 private:
  [[noreturn]] void refuse() const {
    fail(Cause::bad_file,
         "\"{}\" is no expression. One may hold numbers, names, + - * /, brackets, ceil() and floor().",
         printable(whole_));
  }

  bool take(char sign) {
    rest_ = trimmed(rest_);
    const bool is_there = rest_.starts_with(sign);
    rest_.remove_prefix(is_there ? 1 : 0);
    return is_there;
  }

  double sum() {
    for (double value = product();;) {
      if (take('+')) {
        value += product();
      } else if (take('-')) {
        value -= product();
      } else {
        return value;
      }
    }
  }

  double product() {
    for (double value = factor();;) {
      if (take('*')) {
        value *= factor();
      } else if (take('/')) {
        value /= factor();
      } else {
        return value;
      }
    }
  }

  double factor() {
    if (take('-')) return -factor();
    if (take('(')) {
      const double value = sum();
      if (!take(')')) refuse();
      return value;
    }
    if (!rest_.empty() && (std::isdigit(static_cast<unsigned char>(rest_[0])) != 0 || rest_[0] == '.')) {
      double value = 0;
      const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
      if (error != std::errc{}) refuse();
      rest_ = {end, rest_.end()};
      return value;
    }
    const std::string_view name(rest_.begin(), std::ranges::find_if_not(rest_, is_name_character));
    if (name.empty()) refuse();
    rest_.remove_prefix(name.size());
    if (name == "ceil") return std::ceil(factor());
    if (name == "floor") return std::floor(factor());
    const auto found = values_->find(name);
    if (found == values_->end())
      fail(Cause::bad_file, "Neither the case nor the settings give a value for \"{}\".", name);
    return found->second;
  }

  std::string_view whole_;
  std::string_view rest_;
  const Settings* values_;
};

}  // namespace

double evaluate(std::string_view expression, const Settings& values) {
  return Evaluator(expression, values).all();
}

}  // namespace warpglass
// NOLINTEND(misc-no-recursion)
