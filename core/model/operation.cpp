#include "core/model/operation.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"
#include "core/model/exercise.hpp"
#include "core/model/filter.hpp"
#include "core/model/variant.hpp"

namespace warpglass {
namespace {

std::deque<Operation>& known_operations() {
  static std::deque<Operation> all;
  return all;
}

BufferLayout layout_of(const std::vector<BufferDeclaration>& buffers, Size picture, const Settings& settings,
                       bool apart = false) {
  std::vector<BufferType> types;
  types.reserve(buffers.size());
  for (const BufferDeclaration& buffer : buffers) {
    const BufferType& type =
        types.emplace_back(BufferType{buffer.name, buffer.element, buffer.shape(picture, settings)});
    if (type.count() > max_array_elements)
      fail(Cause::bad_request, "{} would have {} cells, and an array may have {}.", type.name,
           array_shape_text(type.shape), grouped(max_array_elements));
  }
  return BufferLayout(std::move(types), apart);
}

void check_setting(const Operation& operation, const std::string& name, double value) {
  std::vector<std::string> names;
  for (const Parameter& parameter : operation.parameters) {
    names.emplace_back(parameter.name);
    if (name != parameter.name) continue;
    const bool in_range =
        parameter.unlimited ? std::abs(value) <= 2e9 : value >= parameter.min && value <= parameter.max;
    if (in_range && (!parameter.whole || value == std::floor(value))) return;
    fail(Cause::bad_request, "{}'s {} is a {}number from {} to {}; not {}.", operation.name, name,
         parameter.whole ? "whole " : "", parameter.unlimited ? -2e9 : parameter.min,
         parameter.unlimited ? 2e9 : parameter.max, value);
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

void* Work::buffer(const char* name) const {
  for (const BufferPlace& place : std::span(buffers, buffer_count)) {
    if (std::string_view(place.name) != name) continue;
    auto* start = static_cast<std::byte*>(place.is_output ? output : const_cast<void*>(input));
    return start != nullptr ? start + place.offset : nullptr;
  }
  fail(Cause::failed, "The variant asked for a buffer \"{}\", which its operation does not have.", name);
}

bool Operation::moves() const { return is_filter() && find_parameter(time_setting) != nullptr; }

const Parameter* Operation::find_parameter(std::string_view wanted) const {
  const auto found = std::ranges::find(parameters, wanted, &Parameter::name);
  return found != parameters.end() ? &*found : nullptr;
}

BufferSet Operation::make_inputs(const Image& picture, const Settings& settings,
                                 const InputArrays& arrays) const {
  if (inputs.size() == 1 && takes_picture()) return BufferSet(picture);
  const BufferLayout layout = input_layout(picture.size(), settings);
  PageBuffer pages(layout.bytes());
  std::map<std::string, std::size_t> parts_taken;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const BufferType& type = layout.types()[i];
    void* elements = static_cast<std::byte*>(pages.data()) + type.offset;
    if (const auto given = arrays.find(inputs[i].given_as); given != arrays.end()) {
      given->second.parts.at(parts_taken[given->first]++)->copy(static_cast<char*>(elements), type.bytes());
    } else if (exercise) {
      const auto argument = std::ranges::find(exercise->arguments, type.name, &ExerciseArgument::name) -
                            exercise->arguments.begin();
      exercise->case_for(settings).bytes[static_cast<std::size_t>(argument)].copy(
          static_cast<char*>(elements), type.bytes());
    } else if (inputs[i].fill) {
      inputs[i].fill(elements, type, picture);
    } else {
      std::memcpy(elements, picture.data(), std::min(type.bytes(), picture.size().bytes()));
    }
  }
  return {layout, std::move(pages)};
}

BufferLayout Operation::input_layout(Size picture, const Settings& settings) const {
  return layout_of(inputs, picture, settings);
}

BufferLayout Operation::output_layout(Size picture, const Settings& settings) const {
  return layout_of(outputs, picture, settings, exercise != nullptr);
}

const Operation& add_operation(Operation operation, const std::string& path) {
  if (std::ranges::find(known_operations(), operation.name, &Operation::name) != known_operations().end())
    fail(Cause::bad_request, "There is an operation \"{}\" already.", printable(operation.name));
  const Operation& added = known_operations().emplace_back(std::move(operation));
  Variant plain{.op = added.name, .name = "plain", .order = baseline_order, .path = path};
  plain.spec = {.lesson = "One CPU core, one pixel at a time: the loop that defines the right answer.",
                .kind = Kind::baseline};
  if (added.takes_arrays())
    plain.spec.lesson = "One CPU core, one number at a time: the loop that defines the right answer.";
  plain.host_code["cpu"] = added.reference;
  register_loaded_variant(plain);
  return added;
}

// NOLINTNEXTLINE(bugprone-exception-escape): two built-in operations of one name must stop the program
bool register_operation(const char* path, Operation (*describe)()) noexcept {
  add_operation(describe(), path);
  return true;
}

std::vector<const Operation*> operations() {
  std::vector<const Operation*> all;
  for (const Operation& operation : known_operations()) all.push_back(&operation);
  std::ranges::sort(all, {}, &Operation::order);
  return all;
}

std::vector<const Operation*> operations_with_filter() {
  std::vector<const Operation*> all = operations();
  all.push_back(&find_operation(filter_name));
  return all;
}

const Operation& find_operation(std::string_view name) {
  static const Operation filter = filter_with({});
  if (name == filter_name) return filter;
  static const Operation of_exercise{.name = std::string(exercise_name), .summary = "An exercise."};
  if (name == exercise_name) return of_exercise;
  std::vector<std::string> names;
  for (const Operation* operation : operations()) {
    if (name == operation->name) return *operation;
    names.emplace_back(operation->name);
  }
  fail(Cause::bad_request, "There is no operation \"{}\". Choose from {}, or filter.", printable(name),
       joined(names));
}

Settings complete_settings(const Operation& operation, const Settings& given) {
  for (const auto& [name, value] : given) check_setting(operation, name, value);
  Settings all = given;
  for (const Parameter& parameter : operation.parameters)
    all.try_emplace(parameter.name, parameter.fallback(all));
  return all;
}

}  // namespace warpglass
