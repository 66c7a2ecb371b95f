// Numbers and names as people read and type them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/failure.hpp"
#include "core/base/geometry.hpp"

namespace warpglass {

std::string grouped(double whole_number);                  // 2,073,600
std::string counted(double count, std::string_view noun);  // 1 pixel, 2 pixels
std::string duration_text(double microseconds);            // 25.7 µs, 1.27 ms
std::string ratio_text(double ratio);                      // 1.02, 14.3, 1,250
std::string percent_text(double share);                    // 75%
std::string bytes_text(std::size_t bytes);                 // 33.2 MB
std::string size_text(Size size);                          // 1920 x 1080
std::string shape_text(Dim3 shape);                        // 256, 16 x 16
std::string index_text(Dim3 index, Dim3 shape);            // 7, (3, 5): as many axes as the shape has
std::string joined(const std::vector<std::string>& words, std::string_view separator = ", ");

// Letters to add, remove or change, or to swap with a neighbour. For short words.
std::size_t edit_distance(std::string_view a, std::string_view b);

std::string today();  // 2026-01-31

std::string lower_case(std::string text);  // ASCII letters only
// Just enough to keep a name, which may hold any byte, on one line.
std::string percent_encoded(std::string_view text);
std::string percent_decoded(std::string_view text);

// A CSV cell that a spreadsheet takes as text, never as a formula.
std::string csv_text(std::string_view text);

// Replaces control characters and broken UTF-8, so that a file name cannot steer a terminal.
std::string printable(std::string_view text);
// The bytes start with a byte-order mark, as Visual Studio saves them.
std::string from_utf16(std::string_view bytes);
// Takes one character off the front of non-empty UTF-8 text; U+FFFD for a broken one.
char32_t take_code_point(std::string_view& text);

// These three split at spaces.
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> words_of(std::string_view text);
std::pair<std::string_view, std::string_view> first_word(std::string_view text);  // and the rest
// Whether the word is one of those in the list, which are separated by spaces.
bool is_listed(std::string_view list, std::string_view word);

std::string_view last_line(std::string_view text);  // that is not blank

std::optional<double> parse_number(std::string_view text);
int parse_whole(std::string_view text, std::string_view what, int min, int max);
PixelAt parse_pixel(std::string_view text, std::string_view what);
// X[,Y[,Z]], each from 0.
Dim3 parse_index(std::string_view text, std::string_view what);
// X[xY[xZ]], each at least 1. `what` names the value in the failure.
Dim3 parse_shape(std::string_view text, std::string_view what);
Size parse_size(std::string_view text, std::string_view what);

template <class Choices, class Choice>
Choice parse_choice(std::string_view text, std::string_view what, const Choices& choices,
                    const char* (*name_of)(Choice)) {
  std::vector<std::string> names;
  for (const Choice choice : choices) {
    if (text == names.emplace_back(name_of(choice))) return choice;
  }
  fail(Cause::bad_request, "{} takes one of {}; not \"{}\".", what, joined(names), printable(text));
}

}  // namespace warpglass
