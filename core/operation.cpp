#include "core/operation.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "core/failure.hpp"
#include "core/text.hpp"
#include "core/variant.hpp"

namespace warpglass {
namespace {

std::deque<Operation>& registry() {
  static std::deque<Operation> all;
  return all;
}

void check_setting(const Operation& operation, const std::string& name, double value) {
  std::vector<std::string> names;
  for (const Parameter& parameter : operation.parameters) {
    names.emplace_back(parameter.name);
    if (name != parameter.name) continue;
    if (value >= parameter.min && value <= parameter.max && (!parameter.whole || value == std::floor(value)))
      return;
    fail(Cause::bad_request, "{}'s {} is a {}number from {} to {}; not {}.", operation.name, name,
         parameter.whole ? "whole " : "", parameter.min, parameter.max, value);
  }
  fail(Cause::bad_request, "{} has no setting \"{}\". It has {}.", operation.name, printable(name),
       names.empty() ? "none" : joined(names));
}

}  // namespace

double Work::setting(const char* name) const {
  for (std::size_t i = 0; i < setting_count; ++i) {
    if (std::string_view(settings[i].name) == name) return settings[i].value;
  }
  fail(Cause::failed, "The variant asked for a setting \"{}\", which its operation does not have.", name);
}

int radius_of(const Work& work) { return static_cast<int>(work.setting("radius")); }

Size Operation::output_size(Size input) const {
  if (yields == Yield::values) return {static_cast<int>(values.bytes / sizeof(Pixel)), 1};
  return yields == Yield::turned_picture ? Size{input.height, input.width} : input;
}

void check_yields_picture(const Operation& operation) {
  if (!operation.yields_picture())
    fail(Cause::bad_request, "{} yields numbers, not a picture, so there is nothing to save.",
         operation.name);
}

bool register_operation(const char* path, Operation (*describe)()) noexcept {
  const Operation& operation = registry().emplace_back(describe());
  add_variant({.op = operation.name, .name = "plain", .order = baseline_order, .path = path}, "cpu",
              {.lesson = "One CPU core, one pixel at a time: the loop that defines the right answer.",
               .launch = operation.reference,
               .kind = Kind::baseline});
  return true;
}

std::vector<const Operation*> operations() {
  std::vector<const Operation*> all;
  for (const Operation& operation : registry()) all.push_back(&operation);
  std::ranges::sort(all, {}, &Operation::order);
  return all;
}

const Operation& find_operation(std::string_view name) {
  std::vector<std::string> names;
  for (const Operation* operation : operations()) {
    if (name == operation->name) return *operation;
    names.emplace_back(operation->name);
  }
  fail(Cause::bad_request, "There is no operation \"{}\". Choose from {}.", printable(name), joined(names));
}

Settings complete_settings(const Operation& operation, const Settings& given) {
  for (const auto& [name, value] : given) check_setting(operation, name, value);
  Settings all = given;
  for (const Parameter& parameter : operation.parameters)
    all.try_emplace(parameter.name, parameter.fallback(all));
  return all;
}

}  // namespace warpglass
