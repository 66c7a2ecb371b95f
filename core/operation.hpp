#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/image.hpp"
#include "core/launcher.hpp"

namespace warpglass {

using Settings = std::map<std::string, double, std::less<>>;

struct Parameter {
  const char* name = "";
  const char* help = "";
  double min = 0;
  double max = 0;
  bool whole = true;
  // May read the parameters listed before this one.
  double (*fallback)(const Settings&) = nullptr;
};

// Every output is an array of 32-bit words, held in an Image. This says what they mean.
enum class Yield : std::uint8_t { picture, turned_picture, cells, values };

using Values = std::vector<std::pair<const char*, double>>;

struct ValueRules {
  std::size_t bytes = 0;
  Values (*read)(const void* output, Size input) = nullptr;
  double tolerance = 0;  // relative
};

// What is computed, whichever way.
struct Operation {
  const char* name = "";
  const char* summary = "";
  int order = 0;
  std::vector<Parameter> parameters{};
  // The largest difference from the reference that is allowed in any channel, and why any is.
  int tolerance = 0;
  const char* tolerance_reason = "";
  // The plain loop that defines the result. It is also the CPU variant `plain`.
  HostCode reference = nullptr;
  // The same loop for some rows, where it is so slow that a check should share it among the cores.
  void (*reference_rows)(Launcher&, const Work&, int begin, int end) = nullptr;
  // How many rows away an output pixel looks. Null if the picture cannot be worked on in bands.
  int (*reach)(const Work&) = nullptr;
  Yield yields = Yield::picture;
  ValueRules values{};
  // For an operation that does not use the picture.
  Image (*own_input)(const Settings&) = nullptr;
  bool shows_histogram = false;
  // The share of the pixels that may be beyond the tolerance.
  double outlier_share = 0;
  // It draws a Plane at the picture's size, and reads none of its pixels.
  bool shows_plane = false;
  // For one that finds the area under a curve from 0 to 1, in `n` strips.
  double (*curve)(double) = nullptr;
  // For an exported program: an expression for word `i` of an own input, and statements that print
  // `output`, which holds the words of a result that is no picture.
  const char* exported_input = "";
  const char* exported_print = "";

  [[nodiscard]] bool yields_picture() const {
    return yields == Yield::picture || yields == Yield::turned_picture;
  }
  [[nodiscard]] Size output_size(Size input) const;
};

bool register_operation(const char* path, Operation (*describe)()) noexcept;

// Fails if there would be nothing to save.
void check_yields_picture(const Operation& operation);

// In menu order.
std::vector<const Operation*> operations();
const Operation& find_operation(std::string_view name);
// Every parameter's value. Fails on an unknown name or a value out of range.
Settings complete_settings(const Operation& operation, const Settings& given);

}  // namespace warpglass
