#include "core/documents/exercises/exercise_parser.hpp"

#include <toml++/toml.h>

#include <cmath>
#include <cstring>

#include "core/base/file_system.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "core/documents/exercises/expression.hpp"
#include "core/media/picture.hpp"
#include "core/operations/pixels.hpp"

namespace warpglass {
namespace {

using ArgumentRole = ExerciseArgument::Role;

constexpr int exercise_format = 1;
constexpr std::size_t most_cases = 32;
constexpr double most_case_bytes = 64e6;

// Gives any failure inside the node's line, unless it has one.
template <class Read>
auto at_node(const toml::node& node, Read read) {
  try {
    return read();
  } catch (const Failure& failure) {
    throw failure.line() != 0
        ? failure
        : Failure(Cause::bad_file, failure.message()).on_line(static_cast<int>(node.source().begin.line));
  }
}

[[noreturn]] void refuse_node(const toml::node& node, const std::string& cause) {
  throw Failure(Cause::bad_file, cause).on_line(std::max(1, static_cast<int>(node.source().begin.line)));
}

const toml::table& table_of(const toml::node& node, std::string_view what, std::string_view keys) {
  if (!node.is_table()) refuse_node(node, fmt::format("{} is a table, as in {{ key = value }}.", what));
  for (const auto& [key, value] : *node.as_table()) {
    const std::vector<std::string_view> known = words_of(keys);
    if (!keys.empty() && !is_listed(keys, key.str()))
      refuse_node(value, fmt::format("{} has no key \"{}\". Choose from {}.", what, printable(key.str()),
                                     joined({known.begin(), known.end()})));
  }
  return *node.as_table();
}

const toml::node& required(const toml::table& table, std::string_view key) {
  if (!table.contains(key)) refuse_node(table, fmt::format("The key \"{}\" is missing.", key));
  return *table.get(key);
}

const toml::array& list_of(const toml::node& node, std::string_view what, std::size_t least,
                           std::size_t most) {
  if (!node.is_array() || node.as_array()->size() < least || node.as_array()->size() > most)
    refuse_node(node,
                fmt::format("{} is a list in square brackets, with {} items.", what,
                            least == most ? std::to_string(least) : fmt::format("{} to {}", least, most)));
  return *node.as_array();
}

std::string string_of(const toml::node& node, std::string_view what) {
  if (!node.is_string()) refuse_node(node, fmt::format("{} is a text in quotes.", what));
  std::vector<std::string> lines;
  for (const std::string_view line : lines_of(node.as_string()->get()))
    lines.push_back(printable(line.substr(0, line.find('\r'))));
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  return joined(lines, "\n");
}

std::string identifier_of(const toml::node& node, std::string name) {
  if (name.empty() || !std::ranges::all_of(name, is_name_character) ||
      std::isdigit(static_cast<unsigned char>(name[0])) != 0 || is_listed("case outputs ceil floor", name))
    refuse_node(
        node,
        fmt::format("\"{}\" cannot be a name. Use one that C++ allows, other than outputs, ceil and floor.",
                    printable(name)));
  return name;
}

double number_of(const toml::node& node, std::string_view what, const Settings& values = {}) {
  if (node.is_string()) return at_node(node, [&] { return evaluate(node.as_string()->get(), values); });
  const double value = node.is_number() ? node.value_or(0.0) : NAN;
  if (!std::isfinite(value)) refuse_node(node, fmt::format("{} is a number.", what));
  return value;
}

std::size_t whole_of(const toml::node& node, std::string_view what, const Settings& values, double least,
                     double most) {
  const double value = number_of(node, what, values);
  if (value != std::floor(value) || value < least || value > most)
    refuse_node(node,
                fmt::format("{} is a whole number from {} to {}, and here it is {}.{}", what, least,
                            grouped(most), value, value != std::floor(value) ? " ceil() rounds up." : ""));
  return static_cast<std::size_t>(value);
}

std::size_t choice_of(const toml::node& node, std::string_view what, std::span<const char* const> names) {
  const auto found = std::ranges::find(names, string_of(node, what));
  if (found == names.end())
    refuse_node(node, fmt::format("{} is one of {}.", what, joined({names.begin(), names.end()})));
  return static_cast<std::size_t>(found - names.begin());
}

ExerciseArgument read_argument(const toml::table& table) {
  constexpr std::array types{ElementType::int32, ElementType::float32, ElementType::float64,
                             ElementType::uint8, ElementType::rgba8};
  const toml::node& name = required(table, "name");
  ExerciseArgument argument{identifier_of(name, string_of(name, "name")),
                            types[choice_of(required(table, "type"), "type",
                                            std::array{"int32", "float32", "float64", "uint8", "rgba8"})]};
  if (table.contains("shape"))
    argument.role =
        static_cast<ArgumentRole>(choice_of(required(table, "role"), "role", std::array{"input", "output"}));
  if (argument.role == ArgumentRole::number && (table.size() > 2 || argument.element == ElementType::rgba8))
    refuse_node(
        table,
        fmt::format("{} has no shape, so it is a number. That has only a name and a type other than rgba8.",
                    argument.name));
  for (const char* key : {"range", "picture", "zeroed"}) {
    const bool is_of_output = std::string_view(key) == "zeroed";
    if (table.contains(key) && is_of_output != (argument.role == ArgumentRole::output))
      refuse_node(*table.get(key),
                  fmt::format("{} is only for an {}.", key, is_of_output ? "output" : "input"));
  }
  if (table.contains("range") && table.contains("picture"))
    refuse_node(table, "An input has a range or a picture, not both.");
  if (const toml::node* zeroed = table.get("zeroed"); zeroed != nullptr && !zeroed->is_boolean())
    refuse_node(*zeroed, "zeroed is true or false.");
  argument.zeroed = table["zeroed"].value_or(false);
  return argument;
}

void store_number(std::string& bytes, ElementType element, std::size_t index, double value) {
  const auto put = [&](auto number) { std::memcpy(&bytes[index * sizeof number], &number, sizeof number); };
  switch (element) {
    case ElementType::int32: put(static_cast<std::int32_t>(value)); break;
    case ElementType::float32: put(static_cast<float>(value)); break;
    case ElementType::float64: put(value); break;
    default: put(static_cast<std::uint8_t>(value)); break;
  }
}

// SplitMix64, because the standard library's distributions differ between systems.
void fill_at_random(std::string& bytes, ElementType element, const toml::table& table, const Settings& values,
                    std::uint64_t seed) {
  const bool is_float = element == ElementType::float32 || element == ElementType::float64;
  std::array<double, 2> range{0, is_float ? 1.0 : 255.0};
  if (const toml::node* given = table.get("range")) {
    const toml::array& ends = list_of(*given, "range", 2, 2);
    range = {number_of(ends[0], "An end of a range", values),
             number_of(ends[1], "An end of a range", values)};
    const double most_whole = element == ElementType::int32 ? INT32_MAX : 255;
    const double most = is_float ? 1e38 : most_whole;
    const bool is_whole = range[0] == std::floor(range[0]) && range[1] == std::floor(range[1]);
    if (range[0] > range[1] || range[1] > most || range[0] < (most == 255 ? 0 : -most - 1) ||
        (!is_float && !is_whole))
      refuse_node(*given, "A range gives the lowest value first, and both have to fit the type.");
  }
  const std::size_t count = bytes.size() / (element == ElementType::rgba8 ? 1 : bytes_of(element));
  for (std::size_t i = 0; i < count; ++i) {
    std::uint64_t bits = (seed << 40U | i) * 0x9E37'79B9'7F4A'7C15U;
    bits = (bits ^ bits >> 30U) * 0xBF58'476D'1CE4'E5B9U;
    bits = (bits ^ bits >> 27U) * 0x94D0'49BB'1331'11EBU;
    const double share = static_cast<double>((bits ^ bits >> 31U) >> 11U) * 0x1p-53;
    store_number(bytes, element, i,
                 range[0] + (is_float ? share * (range[1] - range[0])
                                      : std::floor(share * (range[1] - range[0] + 1))));
  }
}

void fill_from_picture(std::string& bytes, const BufferType& type, const toml::node& node,
                       const std::string& folder) {
  const std::string name = string_of(node, "picture");
  if (type.shape.size() != 2) refuse_node(node, "A picture needs a shape with rows and columns.");
  const Image image = at_node(
      node, [&] { return open_picture(name == "sample" ? "" : path_in(folder, name), as_grid(type)).image; });
  if (type.element == ElementType::rgba8) std::memcpy(bytes.data(), image.data(), bytes.size());
  for (std::size_t i = 0; type.element != ElementType::rgba8 && i < type.count(); ++i)
    store_number(bytes, type.element, i, luma(image.pixels()[i]));
}

void take_numbers(const toml::node& node, std::string_view what, Settings& values) {
  for (const auto& [key, value] : table_of(node, what, ""))
    values[identifier_of(value, std::string(key.str()))] = number_of(value, key.str());
}

void read_launch(const toml::table& launch, ExerciseCase& made) {
  for (const auto& [key, shape] : {std::pair{"block", &made.block}, {"grid", &made.grid}}) {
    const toml::array& sides = list_of(required(launch, key), key, 1, 3);
    for (std::size_t i = 0; i < sides.size(); ++i)
      shape->*std::array{&Dim3::x, &Dim3::y, &Dim3::z}[i] = static_cast<unsigned>(
          whole_of(sides[i], fmt::format("A side of the {}", key), made.values, 1, 65'535));
  }
  if (made.block.count() > 1024 || made.block.z > 64)
    refuse_node(*launch.get("block"),
                fmt::format("A block has up to 1,024 threads, and 64 along z. This one is {}.",
                            shape_text(made.block)));
  if (const toml::node* shared = launch.get("shared"))
    made.shared_bytes = static_cast<unsigned>(whole_of(*shared, "shared", made.values, 0, 49'152));
}

void read_limit(const toml::table& table, std::size_t number, std::size_t cases, const Settings& values,
                ExerciseCase& made) {
  const auto what = static_cast<Count>(choice_of(required(table, "what"), "what", names_of(Count{})));
  if (!table.contains("at_most") && !table.contains("at_least"))
    refuse_node(table, "A limit needs at_most or at_least.");
  if (const toml::node* only = table.get("cases")) {
    bool applies = false;
    for (const toml::node& each : list_of(*only, "cases", 1, most_cases))
      applies = whole_of(each, "A case's number", {}, 1, static_cast<double>(cases)) == number || applies;
    if (!applies) return;
  }
  for (const bool is_most : {true, false}) {
    const toml::node* bound = table.get(is_most ? "at_most" : "at_least");
    if (bound == nullptr) continue;
    made.limits.push_back({what, is_most, number_of(*bound, "A limit", values),
                           table.contains("hint") ? string_of(*table.get("hint"), "hint") : ""});
    if (what == Count::sector_use && made.limits.back().bound > 1)
      refuse_node(*bound, "sector-use is a share from 0 to 1.");
  }
}

class ExerciseReader {
 public:
  ExerciseReader(const toml::table& root, std::string folder, bool with_inputs)
      : root_(&root), folder_(std::move(folder)), with_inputs_(with_inputs) {}

  Exercise read() {
    const toml::table& root = *root_;
    if (const std::size_t format = whole_of(required(root, "format"), "format", {}, 1, 1e6);
        format > exercise_format)
      refuse_node(
          *root.get("format"),
          fmt::format(
              "It is in version {} of the format, and this Warpglass reads up to {}. Update Warpglass.",
              format, exercise_format));
    table_of(root, "An exercise",
             "format title task hints entry launch tolerance settings cases arguments limits");
    made_.title = string_of(required(root, "title"), "title");
    made_.task = string_of(required(root, "task"), "task");
    if (const toml::node* hints = root.get("hints")) {
      for (const toml::node& hint : list_of(*hints, "hints", 0, 10))
        made_.hints.push_back(string_of(hint, "A hint"));
    }
    if (const toml::node* entry = root.get("entry"))
      made_.entry = identifier_of(*entry, string_of(*entry, "entry"));
    made_.has_launch = root.contains("launch");
    if (!made_.has_launch && made_.entry.empty())
      refuse_node(root, "Give an entry for a host function, or a launch for a lone kernel.");
    if (const toml::node* tolerance = root.get("tolerance")) {
      made_.tolerance = number_of(*tolerance, "tolerance");
      if (made_.tolerance < 0) refuse_node(*tolerance, "tolerance is 0 or more.");
    }
    read_arguments(list_of(required(root, "arguments"), "arguments", 2, 16));
    const toml::array& cases = list_of(required(root, "cases"), "cases", 1, most_cases);
    for (const toml::node& each : cases) read_case(each, cases.size());
    return std::move(made_);
  }

 private:
  void read_arguments(const toml::array& list) {
    for (const toml::node& each : list) {
      const ExerciseArgument argument =
          read_argument(table_of(each, "An argument", "name type shape role range picture zeroed"));
      if (std::ranges::count(made_.arguments, argument.name, &ExerciseArgument::name) != 0)
        refuse_node(each, fmt::format("There is an argument {} already.", argument.name));
      made_.arguments.push_back(argument);
    }
    for (const ArgumentRole role : {ArgumentRole::input, ArgumentRole::output}) {
      if (std::ranges::count(made_.arguments, role, &ExerciseArgument::role) == 0)
        refuse_node(list, "An exercise needs an input and an output.");
    }
  }

  static void check_number(const ExerciseArgument& argument, const ExerciseCase& made,
                           const toml::node& node) {
    const auto value = made.values.find(argument.name);
    if (value == made.values.end())
      refuse_node(node, fmt::format("This case gives no value for the argument {}.", argument.name));
    const double most = argument.element == ElementType::uint8 ? 255 : INT32_MAX;
    if ((argument.element == ElementType::int32 || argument.element == ElementType::uint8) &&
        (value->second != std::floor(value->second) || value->second > most ||
         value->second < (most == 255 ? 0 : -most)))
      refuse_node(node, fmt::format("{} is {}, which does not fit its type.", argument.name, value->second));
  }

  void read_case(const toml::node& node, std::size_t cases) {
    ExerciseCase& made = made_.cases.emplace_back();
    if (const toml::node* settings = root_->get("settings")) take_numbers(*settings, "settings", made.values);
    take_numbers(node, "A case", made.values);
    if (const auto points = made.values.extract("points")) made.points = points.mapped();
    if (made.points < 0) refuse_node(node, "points is 0 or more.");
    Settings for_limits = made.values;
    for (std::size_t i = 0; i < made_.arguments.size(); ++i) {
      const ExerciseArgument& argument = made_.arguments[i];
      const toml::table& table = *root_->get("arguments")->as_array()->get(i)->as_table();
      Shape& shape = made.shapes.emplace_back();
      std::string& bytes = made.bytes.emplace_back();
      if (argument.role == ArgumentRole::number) {
        check_number(argument, made, node);
        continue;
      }
      const toml::array& lengths =
          list_of(*table.get("shape"), "shape", argument.element == ElementType::rgba8 ? 2 : 1, 2);
      for (const toml::node& length : lengths)
        shape.push_back(whole_of(length, "A length", made.values, 1,
                                 lengths.size() == 2 ? max_picture_side : most_case_bytes));
      const BufferType type{argument.name, argument.element, shape};
      total_bytes_ += static_cast<double>(type.bytes());
      if (total_bytes_ > most_case_bytes)
        refuse_node(node, "With this case, the arrays take over 64 MB. Use smaller cases.");
      if (argument.role == ArgumentRole::output) for_limits["outputs"] += static_cast<double>(type.count());
      if (!with_inputs_) continue;
      bytes.resize(type.bytes());
      if (const toml::node* picture = table.get("picture")) {
        fill_from_picture(bytes, type, *picture, folder_);
      } else if (argument.role == ArgumentRole::input) {
        fill_at_random(bytes, argument.element, table, made.values, made_.cases.size() << 8U | i);
      }
    }
    if (made_.has_launch) read_launch(table_of(*root_->get("launch"), "launch", "block grid shared"), made);
    if (const toml::node* limits = root_->get("limits")) {
      for (const toml::node& each : list_of(*limits, "limits", 0, 16))
        read_limit(table_of(each, "A limit", "what at_most at_least hint cases"), made_.cases.size(), cases,
                   for_limits, made);
    }
  }

  const toml::table* root_;
  std::string folder_;
  bool with_inputs_;
  Exercise made_{""};
  double total_bytes_ = 0;
};

}  // namespace

Exercise parse_exercise(std::string_view toml, const std::string& folder, bool with_inputs) {
  try {
    return ExerciseReader(toml::parse(toml), folder, with_inputs).read();
  } catch (const toml::parse_error& error) {
    throw Failure(Cause::bad_file, printable(error.description()) + ".")
        .on_line(static_cast<int>(error.source().begin.line));
  }
}

}  // namespace warpglass
