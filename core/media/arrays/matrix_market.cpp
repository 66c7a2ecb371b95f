#include "core/media/arrays/matrix_market.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

// Rows and entries together stay within an array's limit.
constexpr double most_in_matrix = max_array_elements / 2.0;

struct MatrixEntry {
  int row;
  int column;
  double value;
};

template <class T>
std::string as_bytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

class MatrixReader {
 public:
  explicit MatrixReader(std::string_view text) : rest_(text.substr(text.find('%'))) {}

  InputArray read(bool& rounded) {
    read_banner();
    const std::vector<std::string_view> sizes = next_words();
    if (sizes.empty()) fail(Cause::bad_file, "it is cut short: the line with its size is missing.");
    expect_words(sizes, dense_ ? 2 : 3,
                 dense_ ? "the rows and the columns" : "the rows, the columns and the entries");
    rows_ = whole(sizes[0], 1, most_in_matrix, "number of rows");
    columns_ = whole(sizes[1], 1, most_in_matrix, "number of columns");
    if (mirror_ != 0 && rows_ != columns_)
      fail(Cause::bad_file, "it is called symmetric, but is {} x {}.", grouped(rows_), grouped(columns_));
    if (dense_) {
      read_every_cell();
    } else {
      read_entries(whole(sizes[2], 0, most_in_matrix / (mirror_ != 0 ? 2 : 1), "number of entries"));
    }
    if (!next_words().empty())
      fail(Cause::bad_file, "line {} is one entry more than its size line announces.", line_);
    return compressed(rounded);
  }

 private:
  std::string_view next_line() {
    text_of_line_ = rest_.substr(0, rest_.find_first_of("\r\n"));
    std::ranges::replace(text_of_line_, '\t', ' ');
    rest_.remove_prefix(text_of_line_.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    ++line_;
    return text_of_line_;
  }

  // Of the next line that is neither blank nor a comment. None at the end.
  std::vector<std::string_view> next_words() {
    while (!rest_.empty()) {
      if (auto words = words_of(next_line()); !words.empty() && !words[0].starts_with('%')) return words;
    }
    return {};
  }

  void read_banner() {
    const std::string banner = lower_case(std::string(next_line()));
    const std::vector<std::string_view> words = words_of(banner);
    if (words.size() == 5 && words[3] == "complex")
      fail(Cause::bad_file, "it holds complex numbers, and spmv takes real ones.");
    if (words.size() != 5 || words[1] != "matrix" || !is_listed("coordinate array", words[2]) ||
        !is_listed("real double integer unsigned-integer pattern", words[3]) ||
        !is_listed("general symmetric skew-symmetric hermitian", words[4]))
      fail(Cause::bad_file, "its first line is not like \"%%MatrixMarket matrix coordinate real general\".");
    dense_ = words[2] == "array";
    pattern_ = words[3] == "pattern";
    if (words[4] != "general") mirror_ = words[4] == "skew-symmetric" ? -1 : 1;
  }

  void expect_words(const std::vector<std::string_view>& words, std::size_t count, const char* what) const {
    if (words.size() == count) return;
    if (rest_.empty() && words.size() < count) fail(Cause::bad_file, "it is cut short in line {}.", line_);
    fail(Cause::bad_file, "line {} has {}, and should have {}: {}.", line_,
         counted(static_cast<double>(words.size()), "number"), count, what);
  }

  [[nodiscard]] double number(std::string_view word) const {
    std::string text(word.substr(word.starts_with('+') ? 1 : 0));
    // Fortran writes a double's exponent so.
    std::ranges::replace_if(text, [](char c) { return c == 'D' || c == 'd'; }, 'e');
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size())
      fail(Cause::bad_file, "\"{}\" in line {} is no number.", printable(word.substr(0, 40)), line_);
    return value;
  }

  [[nodiscard]] int whole(std::string_view word, double least, double most, const char* what) const {
    const double value = number(word);
    if (value >= least && value <= most && value == std::floor(value)) return static_cast<int>(value);
    fail(Cause::bad_file, "the {} in line {} is {}, and has to be a whole number from {} to {}.", what, line_,
         value, least, grouped(most));
  }

  void add(int row, int column, double value) {
    entries_.push_back({row, column, value});
    if (mirror_ != 0 && row != column)
      entries_.push_back({.row = column, .column = row, .value = mirror_ * value});
  }

  void read_entries(int count) {
    for (int i = 0; i < count; ++i) {
      const std::vector<std::string_view> words = next_words();
      if (words.empty())
        fail(Cause::bad_file, "it is cut short: it has {} of its {} entries.", grouped(i), grouped(count));
      expect_words(words, pattern_ ? 2 : 3, pattern_ ? "a row and a column" : "a row, a column and a value");
      const int row = whole(words[0], 1, rows_, "row");
      const int column = whole(words[1], 1, columns_, "column");
      add(row - 1, column - 1, pattern_ ? 1 : number(words[2]));
    }
  }

  // Column by column; of a symmetric matrix, only the lower half.
  void read_every_cell() {
    if (1.0 * rows_ * columns_ > most_in_matrix)
      fail(Cause::bad_file, "it lists {} x {} cells, and a matrix may have {} entries.", grouped(rows_),
           grouped(columns_), grouped(most_in_matrix));
    for (int column = 0; column < columns_; ++column) {
      for (int row = mirror_ == 0 ? 0 : column + (mirror_ < 0 ? 1 : 0); row < rows_; ++row) {
        const std::vector<std::string_view> words = next_words();
        if (words.empty())
          fail(Cause::bad_file, "it is cut short in column {} of {}.", grouped(column + 1),
               grouped(columns_));
        expect_words(words, 1, "a value");
        if (const double value = number(words[0]); value != 0) add(row, column, value);
      }
    }
  }

  InputArray compressed(bool& rounded) {
    const auto place = [](const MatrixEntry& entry) { return std::pair(entry.row, entry.column); };
    std::ranges::stable_sort(entries_, {}, place);
    std::vector<int> starts(static_cast<std::size_t>(rows_) + 1);
    std::vector<int> columns;
    std::vector<float> values;
    for (auto entry = entries_.begin(); entry != entries_.end();) {
      const auto [row, column] = place(*entry);
      double sum = 0;
      for (; entry != entries_.end() && place(*entry) == std::pair(row, column); ++entry) sum += entry->value;
      const float value = values.emplace_back(static_cast<float>(sum));
      if (std::isinf(value) && !std::isinf(sum))
        fail(Cause::bad_file, "the entry in row {}, column {} is {}, which does not fit a float.", row + 1,
             column + 1, sum);
      rounded = rounded || (value != sum && !std::isnan(sum));
      columns.push_back(column);
      ++starts[static_cast<std::size_t>(row) + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    InputArray matrix{"", {static_cast<std::size_t>(rows_), static_cast<std::size_t>(columns_)}};
    matrix.add_part(as_bytes(starts));
    matrix.add_part(as_bytes(columns));
    matrix.add_part(as_bytes(values));
    return matrix;
  }

  std::string_view rest_;
  std::string text_of_line_;
  int line_ = 0;
  bool dense_ = false;
  bool pattern_ = false;
  int mirror_ = 0;  // the factor between an entry and the one across the diagonal
  int rows_ = 0;
  int columns_ = 0;
  std::vector<MatrixEntry> entries_;
};

}  // namespace

bool is_matrix_market(std::string_view text) {
  return lower_case(std::string(text.substr(0, 24))).find("%matrixmarket") != std::string::npos;
}

InputArray decode_matrix_market(std::string_view text, bool& rounded) {
  return MatrixReader(text).read(rounded);
}

}  // namespace warpglass
