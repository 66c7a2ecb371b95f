// How users' arrays decide the shapes of an operation's buffers.
#pragma once

#include "core/model/operation.hpp"

namespace warpglass {

// As --input takes them.
std::vector<std::string> input_names(const Operation& operation);
// The buffers that the named input fills. Fails if there is no such input.
std::vector<const BufferDeclaration*> buffers_given_as(const Operation& operation, std::string_view name);

// The lengths of the arrays' axes. Fails if two of them disagree.
Settings lengths_of(const Operation& operation, const InputArrays& arrays);
// Whether the arrays leave nothing for this parameter to decide.
bool is_fixed_by(const InputArrays& arrays, const Operation& operation, const std::string& parameter);
// Every parameter's value and every length. The arrays count for more than the settings.
Settings resolve_settings(const Operation& operation, const Settings& given, Size picture,
                          const InputArrays& arrays);

// For arrays from a lab file: whether they are whole, and every index in them is in its range.
bool are_sound(const Operation& operation, const InputArrays& arrays);
// "a = left.npy, b = right.npy"
std::string arrays_text(const InputArrays& arrays);

}  // namespace warpglass
