#include "core/base/text.hpp"

#include <iconv.h>
#include <array>
#include <bit>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cmath>
#include <ctime>
#include <limits>
#include <memory>
#include <numeric>
#include <ranges>

#include "core/base/failure.hpp"

namespace warpglass {
namespace {

constexpr char32_t replacement = 0xFFFD;

std::string three_digits(double value) {
  if (value >= 99.95) return grouped(value);
  return fmt::format("{:.{}f}", value, value >= 9.995 ? 1 : 2);
}

// Positive whole numbers between x's; nothing if any part is not one.
std::vector<unsigned> split_dimensions(std::string_view text) {
  std::vector<unsigned> parts;
  while (true) {
    const std::string_view part = text.substr(0, text.find_first_of("xX"));
    unsigned value = 0;
    const auto [end, error] = std::from_chars(part.begin(), part.end(), value);
    if (error != std::errc{} || end != part.end() || value == 0) return {};
    parts.push_back(value);
    if (part.size() == text.size()) return parts;
    text.remove_prefix(part.size() + 1);
  }
}

}  // namespace

std::string grouped(double whole_number) {
  std::string digits = fmt::format("{:.0f}", std::abs(whole_number));
  for (auto at = static_cast<std::ptrdiff_t>(digits.size()) - 3; at > 0; at -= 3) {
    digits.insert(digits.begin() + at, ',');
  }
  return whole_number <= -0.5 ? "-" + digits : digits;
}

std::string counted(double count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string duration_text(double microseconds) {
  if (microseconds >= 999'500) return three_digits(microseconds / 1e6) + " s";
  if (microseconds >= 999.5) return three_digits(microseconds / 1e3) + " ms";
  return three_digits(microseconds) + " µs";
}

std::string ratio_text(double ratio) {
  return ratio < 0.1 ? fmt::format("{:.2g}", ratio) : three_digits(ratio);
}

std::string percent_text(double share) { return fmt::format("{:.0f}%", 100 * std::max(share, 0.0)); }

std::string bytes_text(std::size_t bytes) {
  const auto amount = static_cast<double>(bytes);
  if (amount >= 1e9) return three_digits(amount / 1e9) + " GB";
  if (amount >= 1e6) return three_digits(amount / 1e6) + " MB";
  if (amount >= 1e3) return three_digits(amount / 1e3) + " kB";
  return counted(amount, "byte");
}

std::string size_text(Size size) { return fmt::format("{} x {}", size.width, size.height); }

std::string shape_text(Dim3 shape) {
  if (shape.z != 1) return fmt::format("{} x {} x {}", shape.x, shape.y, shape.z);
  if (shape.y != 1) return fmt::format("{} x {}", shape.x, shape.y);
  return fmt::format("{}", shape.x);
}

std::string index_text(Dim3 index, Dim3 shape) {
  if (shape.z != 1) return fmt::format("({}, {}, {})", index.x, index.y, index.z);
  return shape.y != 1 ? fmt::format("({}, {})", index.x, index.y) : std::to_string(index.x);
}

std::string joined(const std::vector<std::string>& words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) {
    if (&word != words.data()) text += separator;
    text += word;
  }
  return text;
}

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text)
    encoded +=
        c == '%' || c == '\n' || c == '\r' ? fmt::format("%{:02X}", static_cast<int>(c)) : std::string(1, c);
  return encoded;
}

std::string percent_decoded(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = text.data() + i + 1;
    const bool escaped = text[i] == '%' && i + 2 < text.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += escaped ? static_cast<char>(byte) : text[i];
    if (escaped) i += 2;
  }
  return plain;
}

std::string csv_text(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell.find_first_of(",\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

char32_t take_code_point(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  const std::string_view whole = text;
  text.remove_prefix(1);
  if (length == 0) return lead;
  if (length == 1 || length > 4 || length > whole.size()) return replacement;

  char32_t code = lead & (0x7FU >> length);
  for (const char next : whole.substr(1, length - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if ((byte & 0xC0U) != 0x80U) return replacement;
    code = (code << 6U) | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 3> smallest{0x80, 0x800, 0x10000};
  if (code < smallest[length - 2] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
    return replacement;
  text.remove_prefix(length - 1);
  return code;
}

std::string printable(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t code = take_code_point(text);
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    clean += control || code == replacement ? "\uFFFD" : before.substr(0, before.size() - text.size());
  }
  return clean;
}

bool is_listed(std::string_view list, std::string_view word) {
  return std::ranges::count(words_of(list), word) != 0;
}

std::string_view last_line(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("\n ") + 1);
  return text.substr(text.rfind('\n') + 1);
}

std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

Dim3 parse_index(std::string_view text, std::string_view what) {
  if (text.empty() || std::ranges::count(text, ',') > 2)
    fail(Cause::bad_request, "{} takes X, X,Y or X,Y,Z; not \"{}\".", what, printable(text));
  Dim3 index{0, 0, 0};
  constexpr std::array axes{&Dim3::x, &Dim3::y, &Dim3::z};
  for (std::size_t axis = 0; const auto part : std::views::split(text, ','))
    index.*axes[axis++] =
        static_cast<unsigned>(parse_whole(trimmed({part.begin(), part.end()}), what, 0, INT32_MAX));
  return index;
}

Dim3 parse_shape(std::string_view text, std::string_view what) {
  std::vector<unsigned> parts = split_dimensions(text);
  if (parts.empty() || parts.size() > 3) {
    fail(Cause::bad_request, "{} takes X, XxY or XxYxZ in whole numbers from 1, such as 16x16; not \"{}\".",
         what, printable(text));
  }
  parts.resize(3, 1);
  return {parts[0], parts[1], parts[2]};
}

Size parse_size(std::string_view text, std::string_view what) {
  const std::vector<unsigned> parts = split_dimensions(text);
  constexpr unsigned largest = std::numeric_limits<int>::max();
  if (parts.size() != 2 || parts[0] > largest || parts[1] > largest) {
    fail(Cause::bad_request, "{} takes WIDTHxHEIGHT in whole numbers from 1, such as 1920x1080; not \"{}\".",
         what, printable(text));
  }
  return {static_cast<int>(parts[0]), static_cast<int>(parts[1])};
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      cost[i][j] = std::min(
          {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost.back().back();
}

std::string from_utf16(std::string_view bytes) {
  std::string text(2 * bytes.size(), '\0');
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
  iconv(converter.get(), &from, &left, &to, &room);
  if (left != 0) fail(Cause::bad_file, "it starts as UTF-16 text, but is damaged.");
  text.resize(text.size() - room);
  return text;
}

std::string today() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return fmt::format("{}-{:02}-{:02}", local.tm_year + 1900, local.tm_mon + 1, local.tm_mday);
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::pair<std::string_view, std::string_view> first_word(std::string_view text) {
  text = trimmed(text);
  const std::string_view word = text.substr(0, text.find(' '));
  return {word, trimmed(text.substr(word.size()))};
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (auto split = first_word(text); !split.first.empty(); split = first_word(split.second))
    words.push_back(split.first);
  return words;
}

int parse_whole(std::string_view text, std::string_view what, int min, int max) {
  const double value = parse_number(text).value_or(min - 1);
  if (value < min || value > max || value != static_cast<int>(value)) {
    fail(Cause::bad_request, "{} takes a whole number from {} to {}; not \"{}\".", what, grouped(min),
         grouped(max), printable(text));
  }
  return static_cast<int>(value);
}

PixelAt parse_pixel(std::string_view text, std::string_view what) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos)
    fail(Cause::bad_request, "{} takes X,Y, such as 100,50; not \"{}\".", what, printable(text));
  return {parse_whole(text.substr(0, comma), what, 0, INT_MAX),
          parse_whole(trimmed(text.substr(comma + 1)), what, 0, max_picture_side - 1)};
}

}  // namespace warpglass
