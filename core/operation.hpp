#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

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
};

bool register_operation(const char* path, Operation (*describe)()) noexcept;

// In menu order.
std::vector<const Operation*> operations();
const Operation& find_operation(std::string_view name);
// Every parameter's value. Fails on an unknown name or a value out of range.
Settings complete_settings(const Operation& operation, const Settings& given);

}  // namespace warpglass
