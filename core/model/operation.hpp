#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/buffer_set.hpp"
#include "core/model/input_array.hpp"
#include "core/model/launcher.hpp"

namespace warpglass {

struct Exercise;

using Settings = std::map<std::string, double, std::less<>>;
using HostFunction = std::function<void(Launcher&, const Work&)>;
using Values = std::vector<std::pair<std::string, double>>;

struct Parameter {
  std::string name;
  std::string help;
  double min = 0;
  double max = 0;
  bool whole = true;
  // May read the parameters listed before this one.
  std::function<double(const Settings&)> fallback;
  bool unlimited = false;  // the range is only a slider's
};

// The values of a seeded array.
struct Seed {
  unsigned number = 0;
  float low = 0;
  float high = 1;
};

struct BufferDeclaration {
  std::string name;
  ElementType element = ElementType::rgba8;
  std::function<Shape(Size picture, const Settings&)> shape = [](Size picture, const Settings&) {
    return shape_of(picture);
  };
  // Makes an input's elements. An input without it is the picture.
  std::function<void(void* elements, const BufferType&, const Image& picture)> fill{};
  // Its name in --input, if a file can take its place. The three parts of a sparse matrix share one name.
  std::string given_as{};
  // What the lengths of that file's axes are called.
  std::vector<std::string> axes{};
  std::optional<Seed> seed{};
};

using ErrorBound = std::function<double(std::size_t cell)>;

// How outputs are held against the reference's.
struct Comparison {
  // The largest difference that is allowed in a pixel's channel, and why any is.
  int tolerance = 0;
  std::string reason{};
  // The share of the pixels that may be beyond that.
  double outlier_share = 0;
  // For numbers: the largest difference, as a share of the reference's.
  double relative_tolerance = 0;
  // Where the outputs are totals: the named values that follow from them. These are compared instead.
  std::function<Values(const BufferSet& outputs, Size size)> summarize{};
  // Where rounding errors depend on the inputs: the largest difference that each output cell may have.
  std::function<ErrorBound(const Work&)> error_bound{};
};

// What is computed, whichever way.
struct Operation {
  std::string name;
  std::string summary;
  std::string definition{};  // exact enough to write a kernel from
  int order = 0;             // in menus
  std::vector<Parameter> parameters{};
  std::vector<BufferDeclaration> inputs{{"in"}};
  std::vector<BufferDeclaration> outputs{{"out"}};
  Comparison comparison{};
  // The plain loop that defines the result. It is also the CPU variant `plain`. Only `filter` has none.
  HostFunction reference{};
  // The same loop for some rows, where it is so slow that a check should share it among the cores.
  std::function<void(Launcher&, const Work&, int begin, int end)> reference_rows{};
  // How many rows away an output pixel looks. Empty if the picture cannot be worked on in bands.
  std::function<int(const Work&)> reach{};
  // Output pixel (x, y) comes from input pixel (y, x).
  bool transposes = false;
  // False if only the size of its input matters.
  bool reads_input = true;
  // Many threads add into each output cell, so a thread is known by what it reads.
  bool accumulates = false;
  // An array operation's input is made from the picture.
  bool seeded_by_picture = false;
  // Adds the lengths that are no parameters, unless a file has given them.
  std::function<void(Size picture, Settings&)> add_lengths{};
  // A parameter that only shapes the seeded sparse matrix.
  std::string seeded_matrix_setting{};
  // The floating-point operations of a job, where they and not its bytes limit it.
  std::function<double(const Work&)> arithmetic{};
  // The settings that a user's kernel is tried with, besides the defaults.
  std::vector<Settings> trials{};
  // Set if it was made from one. It then has the inputs, and there are no variants but the user's.
  std::shared_ptr<const Exercise> exercise{};

  [[nodiscard]] bool is_filter() const { return !reference; }
  // Whether it is a filter whose picture changes with time.
  [[nodiscard]] bool moves() const;
  [[nodiscard]] const Parameter* find_parameter(std::string_view wanted) const;
  [[nodiscard]] bool takes_picture() const { return !inputs.empty() && !inputs[0].fill && !exercise; }
  [[nodiscard]] bool has_baselines() const { return !is_filter() && !exercise; }
  [[nodiscard]] bool yields_picture() const { return outputs.at(0).element == ElementType::rgba8; }
  [[nodiscard]] bool yields_totals() const { return static_cast<bool>(comparison.summarize); }
  [[nodiscard]] bool yields_array() const { return !yields_picture() && !yields_totals(); }
  [[nodiscard]] bool takes_arrays() const { return !inputs.empty() && !inputs[0].given_as.empty(); }
  [[nodiscard]] bool uses_picture() const { return takes_picture() || seeded_by_picture; }
  [[nodiscard]] bool is_traced_by_reading() const { return yields_totals() || accumulates; }

  // These three take what resolve_settings() gives.
  [[nodiscard]] BufferSet make_inputs(const Image& picture, const Settings& settings,
                                      const InputArrays& arrays) const;
  [[nodiscard]] BufferLayout input_layout(Size picture, const Settings& settings) const;
  [[nodiscard]] BufferLayout output_layout(Size picture, const Settings& settings) const;
};

// Adds it, with its variant `plain`, whose source is the embedded file `path`. No other thread may be using
// the registry.
const Operation& add_operation(Operation operation, const std::string& path = {});
// The same, for a constant at namespace scope.
bool register_operation(const char* path, Operation (*describe)()) noexcept;

// Those that have a reference, in menu order.
std::vector<const Operation*> operations();
std::vector<const Operation*> operations_with_filter();
// For `filter`, it has no parameters: a filter's variant has the operation with its own.
const Operation& find_operation(std::string_view name);
// Every parameter's value. Fails on an unknown name or a value out of range.
Settings complete_settings(const Operation& operation, const Settings& given);

}  // namespace warpglass
