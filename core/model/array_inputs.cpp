#include "core/model/array_inputs.hpp"

#include <algorithm>

#include "core/base/failure.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

std::span<const int> as_indices(const std::string& bytes) {
  return {reinterpret_cast<const int*>(bytes.data()), bytes.size() / sizeof(int)};
}

bool is_sound_matrix(const InputArray& matrix) {
  const std::span starts = as_indices(*matrix.parts[0]);
  const std::span columns = as_indices(*matrix.parts[1]);
  return starts.size() == matrix.shape[0] + 1 && starts.front() == 0 && std::ranges::is_sorted(starts) &&
         starts.back() == std::ssize(columns) && matrix.parts[2]->size() == columns.size_bytes() &&
         std::ranges::all_of(columns,
                             [&](int column) { return static_cast<std::size_t>(column) < matrix.shape[1]; });
}

}  // namespace

std::vector<std::string> input_names(const Operation& operation) {
  std::vector<std::string> names;
  for (const BufferDeclaration& input : operation.inputs) {
    if (!input.given_as.empty() && std::ranges::count(names, input.given_as) == 0)
      names.push_back(input.given_as);
  }
  std::ranges::sort(names);
  return names;
}

std::vector<const BufferDeclaration*> buffers_given_as(const Operation& operation, std::string_view name) {
  if (!operation.takes_arrays())
    fail(Cause::bad_request,
         "{} takes no arrays from files. Choose an array operation, such as reduce or matmul.",
         operation.name);
  std::vector<const BufferDeclaration*> buffers;
  for (const BufferDeclaration& input : operation.inputs) {
    if (input.given_as == name) buffers.push_back(&input);
  }
  if (buffers.empty())
    fail(Cause::bad_request, "{} has no input \"{}\". It has {}.", operation.name, printable(name),
         joined(input_names(operation), " and "));
  return buffers;
}

Settings lengths_of(const Operation& operation, const InputArrays& arrays) {
  Settings lengths;
  std::map<std::string, std::string> described;
  for (const auto& [name, array] : arrays) {
    const std::vector<std::string>& axes = buffers_given_as(operation, name)[0]->axes;
    const std::string description =
        fmt::format("{} is {} [{}]", name, array_shape_text(array.shape), joined(axes));
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const auto length = static_cast<double>(array.shape.at(i));
      described.try_emplace(axes[i], description);
      if (lengths.try_emplace(axes[i], length).first->second != length)
        fail(Cause::bad_request, "The shapes do not fit {}: {}, and {}. Both need the same {}.",
             operation.name, described[axes[i]], description, axes[i]);
    }
    if (array.parts.size() == 3) lengths["entries"] = static_cast<double>(as_indices(*array.parts[1]).size());
  }
  return lengths;
}

bool is_fixed_by(const InputArrays& arrays, const Operation& operation, const std::string& parameter) {
  return lengths_of(operation, arrays)
      .contains(parameter == operation.seeded_matrix_setting ? "entries" : parameter);
}

Settings resolve_settings(const Operation& operation, const Settings& given, Size picture,
                          const InputArrays& arrays) {
  complete_settings(operation, given);
  Settings all = lengths_of(operation, arrays);
  all.insert(given.begin(), given.end());
  for (const Parameter& parameter : operation.parameters) {
    // A default may follow the length of a file's axis, which can be beyond any slider.
    const double usual = parameter.fallback(all);
    all.try_emplace(parameter.name, arrays.empty() ? usual : std::min(usual, parameter.max));
  }
  if (operation.add_lengths) operation.add_lengths(picture, all);
  return all;
}

bool are_sound(const Operation& operation, const InputArrays& arrays) {
  return std::ranges::all_of(arrays, [&](const auto& named) {
    const InputArray& array = named.second;
    const auto buffers = buffers_given_as(operation, named.first);
    const bool is_matrix = buffers.size() == 1 && array.shape.size() == 2;
    const auto is_length = [&](std::size_t length) {
      return length >= 1 && length <= (is_matrix ? max_picture_side : max_array_elements);
    };
    if (array.parts.size() != buffers.size() || array.shape.size() != buffers[0]->axes.size() ||
        !std::ranges::all_of(array.shape, is_length))
      return false;
    return buffers.size() == 3
               ? is_sound_matrix(array)
               : array.parts[0]->size() == BufferType{"", buffers[0]->element, array.shape}.bytes();
  });
}

std::string arrays_text(const InputArrays& arrays) {
  std::vector<std::string> parts;
  for (const auto& [name, array] : arrays) parts.push_back(name + " = " + display_name(array.path));
  return joined(parts);
}

}  // namespace warpglass
