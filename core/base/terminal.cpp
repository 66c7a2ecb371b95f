#include "core/base/terminal.hpp"

#include <poll.h>
#include <unistd.h>

#include <csignal>

namespace warpglass {
namespace {

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

std::optional<std::string> take_standard_input() {
  // Reading a terminal would stop a job in the background.
  if (isatty(STDIN_FILENO) == 1 && tcgetpgrp(STDIN_FILENO) != getpgrp()) return "";
  pollfd wait{STDIN_FILENO, POLLIN, 0};
  if (poll(&wait, 1, 0) <= 0) return "";
  std::string text(1U << 20U, '\0');
  const ssize_t count = read(STDIN_FILENO, text.data(), text.size());
  if (count <= 0) return std::nullopt;
  text.resize(static_cast<std::size_t>(count));
  return text;
}

bool errors_go_to_terminal() { return isatty(STDERR_FILENO) == 1; }

void catch_interrupt() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = 1; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
}

bool was_interrupted() { return interrupted != 0; }

}  // namespace warpglass
