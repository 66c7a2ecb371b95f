#include "cuda/capture/program/host_source.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass::capture {
namespace {

std::string_view without_space(std::string_view code) {
  const std::size_t first = code.find_first_not_of(" \t\n");
  return first == nowhere ? "" : code.substr(first, code.find_last_not_of(" \t\n") - first + 1);
}

// `(void**)&d_a` gives d_a, and `&grid.rows[i]` grid.rows[i].
std::string pointer_in(std::string_view argument) {
  const std::size_t start = argument.rfind('&') != nowhere ? argument.rfind('&') : argument.rfind('*');
  std::string name(argument.substr(start + 1));
  std::erase_if(name, [](char c) { return std::string_view("()> \t\n").find(c) != nowhere; });
  std::ranges::replace(name, '-', '.');
  return name;
}

struct Naming {
  std::string name{};
  bool is_callers = false;  // the pointer belongs to a caller
};

Naming allocated_in(std::string_view statement, bool starts_line) {
  for (const std::string_view function : {"cudaMalloc", "cudaHostAlloc"}) {
    const std::size_t open = statement.find('(', statement.find(function));
    const std::size_t close = open != nowhere ? closing_bracket(statement, open) : nowhere;
    const auto arguments = close != nowhere ? split_list(statement.substr(open + 1, close - open - 1))
                                            : std::vector<std::string_view>{};
    if (!arguments.empty()) return {pointer_in(arguments[0]), arguments[0].find('&') == nowhere};
  }
  // `float* a = upload(h)`, `allocate(&a, n)` or `thrust::device_vector<float> a(n)`
  const std::size_t open = statement.find_first_of("({");
  if (const std::size_t equals = statement.find('='); equals < open) {
    // In `float sum = thrust::reduce(...)`, the memory is the library's own.
    const std::string_view left = without_space(statement.substr(0, equals));
    const bool is_number = left.find_first_of("*>") == nowhere && left.find(' ') != nowhere;
    return {is_number ? "" : std::string(name_before(statement, equals))};
  }
  if (const std::size_t address = statement.find('&', open); address != nowhere)
    return {pointer_in(statement.substr(address, statement.find_first_of(",)", address) - address))};
  const std::string_view name = name_before(statement, open);
  const std::string_view before = without_space(
      statement.substr(0, static_cast<std::size_t>(name.empty() ? 0 : name.data() - statement.data())));
  const bool is_declared =
      before.empty() ? !starts_line
                     : (before.back() == '>' || is_name_character(before.back())) && before != "return";
  return {is_declared ? std::string(name) : ""};
}

// One line may make several, as in `cudaMalloc(&a, n); cudaMalloc(&b, n);` or `device_vector<int> a(n),
// b(n);`
std::vector<std::string_view> allocations_in(std::string_view line) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; (at = line.find("cudaMalloc", at)) != nowhere; ++at)
    parts.push_back(line.substr(at));
  if (parts.empty()) parts = split_list(line.substr(0, line.find(';')));
  return parts.empty() ? std::vector{line} : parts;
}

}  // namespace

HostSource::HostSource(std::string_view text) : code_(code_only(text)), line_starts_{0} {
  for (std::size_t at = 0; (at = code_.find('\n', at)) != nowhere;) line_starts_.push_back(++at);
}

std::string_view HostSource::statement_at(int line) const {
  if (line <= 0 || std::cmp_greater_equal(line, line_starts_.size())) return {};
  const std::size_t start = line_starts_[static_cast<std::size_t>(line) - 1];
  // A line that follows one which ends in a bracket or a comma goes on with its statement.
  const std::size_t before = std::string_view(code_).substr(0, start).find_last_not_of(" \t\n");
  const bool goes_on = before != nowhere && std::string_view("(,=").find(code_[before]) != nowhere;
  const std::size_t begin = goes_on ? code_.find_last_of(";{}", before) + 1 : start;
  const std::size_t line_end = line_starts_[static_cast<std::size_t>(line)] - 1;
  const std::size_t end = code_.find(';', start) < line_end ? line_end : code_.find(';', start);
  return without_space(std::string_view(code_).substr(begin, std::min<std::size_t>(end - begin, 2000)));
}

std::optional<ValueType> HostSource::declared_type(std::string_view name, int line) const {
  const std::string_view before =
      std::string_view(code_).substr(0, line_starts_[static_cast<std::size_t>(line)]);
  std::optional<ValueType> type;
  for (std::size_t at = find_word(before, name); at != nowhere; at = find_word(before, name, at + 1)) {
    const std::size_t start = before.find_last_of(";{}(\n", at) + 1;
    const std::string_view head = without_space(before.substr(start, at - start));
    if (head.ends_with('*') || head.ends_with('>'))
      type = value_type_named(head.substr(0, head.find_first_of("*>")));
  }
  return type;
}

std::optional<ValueType> HostSource::type_of_variable(std::string_view name) const {
  for (std::size_t at = find_word(code_, name); at != nowhere; at = find_word(code_, name, at + 1)) {
    const std::size_t start = code_.find_last_of(";{}\n", at) + 1;
    const std::string_view head = std::string_view(code_).substr(start, at - start);
    if (head.find("__") != nowhere && head.find_first_of("(*") == nowhere) return value_type_named(head);
  }
  return std::nullopt;
}

void HostSource::describe(CapturedBuffer& buffer, std::span<const int> lines) {
  for (const int line : lines) {
    const std::vector<std::string_view> parts = allocations_in(statement_at(line));
    const std::size_t part = allocations_by_line_[line]++ % parts.size();
    const Naming naming = allocated_in(parts[part], part == 0);
    if (buffer.line == 0 || !naming.name.empty())
      std::tie(buffer.name, buffer.line) = std::pair(naming.name, line);
    if (naming.name.empty()) return;
    if (const auto type = declared_type(naming.name.substr(0, naming.name.find('[')), line))
      buffer.type = type;
    const std::string_view following =
        std::string_view(code_).substr(line_starts_[static_cast<std::size_t>(line) - 1], 600);
    const std::size_t returned = find_word(following, "return");
    const bool is_returned =
        returned != nowhere && find_word(following.substr(returned, following.find(';', returned) - returned),
                                         naming.name) != nowhere;
    if (!naming.is_callers && !is_returned) return;
  }
}

bool HostSource::ignores_result(int line, std::string_view function) const {
  return statement_at(line).starts_with(function);
}

std::size_t likely_columns(std::size_t elements, const Launch& launch,
                           std::span<const std::size_t> integers) {
  const bool is_flat = launch.grid.y * launch.block.y == 1;
  const std::size_t across = std::size_t{launch.grid.x} * launch.block.x;
  std::size_t columns = 0;
  for (const std::size_t one : integers) {
    if (one <= 1 || one >= elements || elements % one != 0 ||
        std::ranges::count(integers, elements / one) == 0)
      continue;
    if (!is_flat && one <= across && across - one < launch.block.x) return one;
    columns = one;
  }
  if (columns != 0 || is_flat) return columns;
  const auto side = static_cast<std::size_t>(std::sqrt(elements));
  if (across > 1 && across < elements && elements % across == 0) return across;
  return side > 1 && side * side == elements ? side : 0;
}

}  // namespace warpglass::capture
