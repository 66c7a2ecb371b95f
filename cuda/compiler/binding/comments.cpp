#include "cuda/compiler/binding/comments.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass::user {
namespace {

// The rest of a comment's line, after `name:`.
class Remark {
 public:
  Remark(std::string_view rest, int line) : rest_(rest), line_(line) { skip_blanks(); }

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] int line() const { return line_; }

  bool take(std::string_view word) {
    if (!lower_case(std::string(rest_.substr(0, word.size()))).starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    skip_blanks();
    return true;
  }

  // A decimal comma makes it no number, since its second half would be lost.
  std::optional<double> take_number() {
    const double sign = take("-") || take("−") || take("–") ? -1 : 1;
    take("+");
    const std::string_view digits = rest_.substr(0, rest_.find(".."));
    double value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc{} || is_letter(rest_[0])) return std::nullopt;
    rest_ = {end, rest_.end()};
    if (rest_.size() > 1 && rest_[0] == ',' && rest_[1] >= '0' && rest_[1] <= '9') return std::nullopt;
    if (rest_.starts_with('f')) rest_.remove_prefix(1);
    skip_blanks();
    return sign * value;
  }

  [[nodiscard]] bool starts_with_number() const {
    return rest_.substr(0, 5).find_first_of("0123456789") != nowhere && !is_letter(rest_[0]);
  }

 private:
  static bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }
  void skip_blanks() {
    while (rest_.starts_with(' ') || rest_.starts_with('\t') || rest_.starts_with("\u00A0"))
      rest_.remove_prefix(rest_[0] == '\xC2' ? 2 : 1);
  }

  std::string_view rest_;
  int line_;
};

// One that starts with a number comes before one in words.
std::optional<Remark> remark_about(std::string_view text, std::string_view name) {
  std::optional<Remark> found;
  if (name.empty()) return found;
  const std::string code = code_only(text);
  for (std::size_t at = find_word(text, name); at != nowhere; at = find_word(text, name, at + 1)) {
    const std::size_t colon = text.find_first_not_of(" \t", at + name.size());
    const std::size_t before = text.substr(0, at).find_last_not_of(" \t");
    const bool starts_comment = before != nowhere && std::string_view("/*\n").find(text[before]) != nowhere;
    if (code[at] != ' ' || colon == nowhere || text[colon] != ':' || !starts_comment) continue;
    const std::string_view rest = text.substr(colon + 1, text.find('\n', colon) - colon - 1);
    const Remark remark(rest.substr(0, rest.find("*/")), line_at(text, at));
    if (remark.starts_with_number()) return remark;
    if (!found) found = remark;
  }
  return found;
}

[[noreturn]] void refuse(const Remark& remark, std::string_view name, std::string_view reason) {
  throw Failure(Cause::bad_file,
                fmt::format("The comment about {} (line {}) {}", name, remark.line(), reason))
      .on_line(remark.line());
}

void read_range(Remark& remark, FilterParameter& parameter) {
  const auto malformed = [&] {
    refuse(remark, parameter.name,
           fmt::format("is no range. Write it as: // {}: {}", parameter.name,
                       parameter.whole ? "1 to 32, default 8" : "0 to 1.5, default 0.75"));
  };
  const auto number = [&] {
    const std::optional<double> value = remark.take_number();
    if (!value) malformed();
    if (std::abs(value.value_or(0)) > 2e9) refuse(remark, parameter.name, "has a number beyond two billion.");
    if (parameter.whole && value != std::floor(value.value_or(0)))
      refuse(remark, parameter.name,
             "has a fraction, and the parameter is an integer. Use whole numbers, or make it a float.");
    return value.value_or(0);
  };
  parameter.min = number();
  if (!remark.take("to") && !remark.take("...") && !remark.take("..")) malformed();
  parameter.max = number();
  if (parameter.min >= parameter.max) refuse(remark, parameter.name, "must give the smaller number first.");
  parameter.start = (parameter.min + parameter.max) / 2;
  if (parameter.whole) parameter.start = std::floor(parameter.start);
  parameter.range_is_stated = true;
  // A unit may come first: 0 to 90 degrees, default 45.
  const std::size_t word = find_word(lower_case(std::string(remark.rest())), "default");
  if (word != nowhere) {
    remark = {remark.rest().substr(word), remark.line()};
    for (const char* skipped : {"default", "is", ":", "="}) remark.take(skipped);
    parameter.start = number();
    if (parameter.start < parameter.min || parameter.start > parameter.max)
      refuse(remark, parameter.name, "has a default outside its range.");
  }
  for (const char* skipped : {")", ",", ";", "."}) remark.take(skipped);
}

}  // namespace

bool has_range(std::string_view text, std::string_view name) {
  const std::optional<Remark> remark = remark_about(text, name);
  return remark && remark->starts_with_number();
}

FilterParameter filter_parameter(const Declared& number, std::string_view text) {
  FilterParameter parameter{number.name, !number.is_floating()};
  if (number.name == time_setting) return {number.name, false, 0, 60, 0, false, "Seconds"};
  if (parameter.whole) parameter = {number.name, true, 1, 32, 4};
  if (number.has_type("bool")) parameter = {number.name, true, 0, 1, 1, true};
  std::optional<Remark> remark = remark_about(text, number.name);
  const bool has_default = remark && find_word(lower_case(std::string(remark->rest())), "default") != nowhere;
  if (remark && remark->starts_with_number()) read_range(*remark, parameter);
  if (remark) parameter.help = printable(trimmed(remark->rest()));
  if (const auto given = Remark(number.default_value, 0).take_number(); given && !has_default) {
    if (!parameter.range_is_stated) {
      parameter.min = std::min(parameter.min, 2 * *given);
      parameter.max = std::max(parameter.max, 2 * *given);
    }
    parameter.start = std::clamp(*given, parameter.min, parameter.max);
  }
  return parameter;
}

std::optional<std::size_t> stated_channels(std::string_view text, std::string_view name) {
  std::optional<Remark> remark = remark_about(text, name);
  const std::optional<double> count =
      remark && remark->starts_with_number() ? remark->take_number() : std::nullopt;
  if (!count || !remark->take("channel")) return std::nullopt;
  if (count != 1 && count != 3 && count != 4) refuse(*remark, name, "must give 1, 3 or 4 channels.");
  return static_cast<std::size_t>(*count);
}

}  // namespace warpglass::user
