#pragma once

#include <array>
#include <optional>
#include <string>

#include "core/model/image.hpp"
#include "core/model/operation.hpp"

namespace warpglass {

// The user's side of `<<<grid, block, shmem>>>`. What is absent, the variant chooses.
struct LaunchRequest {
  std::optional<Dim3> block{};
  std::optional<Dim3> grid{};
  unsigned shared_bytes = 0;
  bool operator==(const LaunchRequest&) const = default;
};

// How the picture travels to a GPU and back.
enum class Transfer : std::uint8_t { pageable, pinned, overlapped };

inline constexpr std::array all_transfers{Transfer::pageable, Transfer::pinned, Transfer::overlapped};
inline const char* transfer_name(Transfer transfer) {
  return std::array{"pageable", "pinned", "overlapped"}[static_cast<std::size_t>(transfer)];
}

class UserKernel;

struct RunRequest {
  Image picture{};
  std::string op = "gray";
  std::string variant = "best";
  std::string backend = "auto";
  Settings settings{};
  LaunchRequest launch{};
  Transfer transfer = Transfer::pinned;
  int device = -1;  // of the back end's, where it has several; -1 for its own choice
  // What the variant `yours` stands for, if the user has built a kernel for this operation.
  std::shared_ptr<UserKernel> kernel{};
  InputArrays arrays{};
  bool operator==(const RunRequest&) const = default;
};

}  // namespace warpglass
