#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <utility>

#include <fmt/core.h>

namespace warpglass {

enum class Cause : std::uint8_t {
  bad_request,
  bad_file,
  invalid_launch,
  too_slow,
  out_of_memory,
  unavailable,
  failed,
  device_lost,  // the process cannot use that back end again
  cancelled,
};

// Tells apart some failures of one cause, for code that treats them differently.
enum class Detail : std::uint8_t {
  none,
  deadlock,
  endless,
  block_too_large,
  bad_copy,
  use_after_free,
  unsupported
};

// Thrown inside a component, and handed across its boundary as a value.
class Failure : public std::exception {
 public:
  Failure(Cause cause, std::string message, std::size_t pixels_that_fit = 0)
      : cause_(cause), message_(std::move(message)), pixels_that_fit_(pixels_that_fit) {}

  [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }
  [[nodiscard]] Cause cause() const { return cause_; }
  [[nodiscard]] const std::string& message() const { return message_; }
  // Not zero when a smaller picture is a way out.
  [[nodiscard]] std::size_t pixels_that_fit() const { return pixels_that_fit_; }

  // Of the user's source; zero for none.
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] Failure on_line(int line) const {
    Failure placed = *this;
    placed.line_ = line;
    return placed;
  }

  [[nodiscard]] Detail detail() const { return detail_; }
  [[nodiscard]] Failure with_detail(Detail detail) const {
    Failure detailed = *this;
    detailed.detail_ = detail;
    return detailed;
  }

 private:
  int line_ = 0;
  Detail detail_ = Detail::none;
  Cause cause_;
  std::string message_;
  std::size_t pixels_that_fit_;
};

template <class... Args>
[[noreturn]] void fail(Cause cause, fmt::format_string<Args...> format, Args&&... args) {
  throw Failure(cause, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail(Cause cause, Detail detail, fmt::format_string<Args...> format, Args&&... args) {
  throw Failure(cause, fmt::format(format, std::forward<Args>(args)...)).with_detail(detail);
}

// Only inside a catch block.
Failure current_failure();

template <class Action>
std::optional<Failure> attempt(Action&& action) {  // NOLINT(misc-no-recursion): if the action recurses
  try {
    std::forward<Action>(action)();
    return std::nullopt;
  } catch (const std::exception&) {
    return current_failure();
  }
}

}  // namespace warpglass
