// What the descriptions of the array operations share.
#pragma once

#include "core/model/operation.hpp"

namespace warpglass {

// The largest relative error of one float operation, whichever way it rounds.
inline constexpr double float_epsilon = 0x1p-23;
// A GPU may flush smaller numbers to zero.
inline constexpr double least_float = 0x1p-126;

BufferDeclaration array_of(std::string name, ElementType element, std::vector<std::string> axes);
// An input that has seeded values, unless a file gives it.
BufferDeclaration seeded_array(std::string name, ElementType element, std::vector<std::string> axes,
                               Seed seed);

// For a one-dimensional array.
Parameter count_parameter(double usual);
std::vector<Settings> awkward_counts();
// For an axis that is as long as `n`, unless it is set.
Parameter side_like_n(std::string name, std::string help, double most);

inline std::size_t length_of(const Work& work, const char* axis) {
  return static_cast<std::size_t>(work.setting(axis));
}

template <class T>
T* buffer_of(const Work& work, const char* name) {
  return static_cast<T*>(work.buffer(name));
}

}  // namespace warpglass
