// An array from a user's file, which takes the place of an operation's seeded input.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/model/buffer.hpp"

namespace warpglass {

// It keeps an index within an int in any kernel.
inline constexpr std::size_t max_array_elements = std::size_t{1} << 28U;

struct InputArray {
  std::string path;
  Shape shape{};
  // Its elements, row by row, in the input's type. A sparse matrix has three parts: where each row starts,
  // and each entry's column and value.
  std::vector<std::shared_ptr<const std::string>> parts{};
  std::uint64_t checksum = 0;

  void add_part(std::string bytes) {
    checksum = checksum * 31 + std::hash<std::string>{}(bytes);
    parts.push_back(std::make_shared<const std::string>(std::move(bytes)));
  }
  bool operator==(const InputArray& other) const {
    return path == other.path && shape == other.shape && checksum == other.checksum;
  }
};

using InputArrays = std::map<std::string, InputArray, std::less<>>;

}  // namespace warpglass
