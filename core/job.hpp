#pragma once

#include <optional>
#include <string>

#include "core/image.hpp"
#include "core/operation.hpp"

namespace warpglass {

// The user's side of `<<<grid, block, shmem>>>`. What is absent, the variant chooses.
struct LaunchRequest {
  std::optional<Dim3> block{};
  std::optional<Dim3> grid{};
  unsigned shared_bytes = 0;
  bool operator==(const LaunchRequest&) const = default;
};

struct Job {
  Image picture{};
  std::string op = "gray";
  std::string variant = "best";
  std::string backend = "auto";
  Settings settings{};
  LaunchRequest launch{};
  bool operator==(const Job&) const = default;
};

}  // namespace warpglass
