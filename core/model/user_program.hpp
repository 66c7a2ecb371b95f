#pragma once

#include "core/model/capture.hpp"
#include "core/model/user_kernel.hpp"

namespace warpglass {

// In place of an operation's name, for a file that is to be run by its own main().
inline constexpr std::string_view program_name = "program";

struct ProgramRequest {
  std::vector<std::string> arguments{};
  std::string folder{};  // to work in; empty for a temporary one
  bool on_interpreter = true;
  bool on_gpu = false;
  bool saves_launches = false;
  // Nobody is there to cancel it, so it gets a deadline.
  bool unattended = false;
  // If set, only this launch is saved, and the program ends after it. They count from 0.
  std::optional<std::size_t> last_launch{};
};

// Any of these may be empty. They are called on the thread that runs the program.
struct ProgramListener {
  // What has arrived, without waiting; nothing at its end. Without it, the input is empty.
  std::function<std::optional<std::string>()> input{};
  std::function<void(std::string_view)> output{};
  std::function<void(std::string_view)> errors{};
  // Several times a second. The capture has no contents yet.
  std::function<void(const Capture&)> progress{};
};

// A built program. Each run has a child process of its own.
class UserProgram {
 public:
  UserProgram() = default;
  UserProgram(const UserProgram&) = delete;
  UserProgram& operator=(const UserProgram&) = delete;
  virtual ~UserProgram() = default;

  // It never fails. After a crash or a stop, the capture has what was found until then.
  [[nodiscard]] virtual Capture run(const ProgramRequest& request, const ProgramListener& listener,
                                    const std::stop_token& stop) const = 0;
  // The launch as a filter, which runs from its saved memory. Its output is the picture of the chosen buffer.
  [[nodiscard]] virtual std::shared_ptr<UserKernel> kernel_for(const ChosenLaunch& launch) const = 0;
};

}  // namespace warpglass
