#include "core/base/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sys/mman.h>
#include <array>
#include <csignal>
#include <cstdlib>
#include <ranges>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

std::vector<char*> as_argv(const std::vector<std::string>& arguments) {
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (const std::string& word : arguments) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  return words;
}

void read_to_end(const Descriptor& from, const std::function<void(std::string_view)>& take) {
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = read(from.number(), buffer.data(), buffer.size())) != 0;) {
    if (count < 0 && errno != EINTR) break;
    if (count > 0) take({buffer.data(), static_cast<std::size_t>(count)});
  }
}

int wait_for(pid_t pid) {
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor file_in_memory(std::string_view contents) {
  Descriptor file(memfd_create("warpglass", MFD_CLOEXEC));
  if (file.number() < 0 || write(file.number(), contents.data(), contents.size()) != std::ssize(contents))
    fail(Cause::out_of_memory, "There is no memory for a temporary file.");
  return file;
}

Spawned spawn(const std::vector<std::string>& arguments, bool own_group, const std::vector<int>& channels) {
  const auto cannot_start = [&](int error) {
    fail(Cause::unavailable, "Cannot start {}: {}.", arguments[0], std::generic_category().message(error));
  };
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) cannot_start(errno);
  Spawned child{0, Descriptor(ends[0])};
  const Descriptor write_end(ends[1]);
  std::vector<char*> words = as_argv(arguments);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  int next = 3;
  // By way of higher numbers, so that none is overwritten before it is copied.
  std::vector<Descriptor> copies;
  for (const int channel : channels)
    posix_spawn_file_actions_adddup2(
        &actions, copies.emplace_back(fcntl(channel, F_DUPFD_CLOEXEC, 10)).number(), next++);
  posix_spawn_file_actions_addclosefrom_np(&actions, next);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (own_group) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawn(&child.pid, words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) cannot_start(error);
  return child;
}

Conversation::Conversation(const std::vector<std::string>& arguments) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail(Cause::unavailable, "Cannot start {}: {}.", arguments[0], std::generic_category().message(errno));
  socket_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  program_ = spawn(arguments, false, {theirs.number()});
}

Conversation::~Conversation() {
  kill(program_.pid, SIGKILL);
  wait_for(program_.pid);
}

std::string Conversation::ask(std::string line) {
  line += '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = send(socket_.number(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) break;
    rest.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
  }
  std::string answer;
  std::array<char, 65'536> buffer{};
  while (!answer.ends_with('\n')) {
    const ssize_t count = read(socket_.number(), buffer.data(), buffer.size());
    if (count == 0 || (count < 0 && errno != EINTR)) break;
    answer.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
  if (answer.ends_with('\n')) return answer;
  std::string said;
  read_to_end(program_.output, [&](std::string_view text) { said += text; });
  fail(Cause::unavailable, "It has ended early. {}", printable(last_line(said)));
}

ProgramOutput run_program(const std::vector<std::string>& arguments, bool cap_memory,
                          const std::vector<int>& channels) {
  constexpr rlim_t most_memory = rlim_t{3} << 30U;
  constexpr std::size_t most_text = 64U << 10U;
  const Spawned child = spawn(arguments, false, channels);
  const rlimit limit{most_memory, most_memory};
  if (cap_memory) prlimit(child.pid, RLIMIT_AS, &limit, nullptr);
  ProgramOutput output;
  read_to_end(child.output, [&](std::string_view text) {
    if (output.text.size() < most_text) output.text += text;
  });
  output.succeeded = wait_for(child.pid) == 0;
  return output;
}

void follow_program(const std::vector<std::string>& arguments,
                    const std::function<void(std::string_view)>& take_line, const std::stop_token& stop,
                    const std::vector<int>& channels) {
  const Spawned child = spawn(arguments, false, channels);
  {
    const std::stop_callback ends_it(stop, [&] { kill(child.pid, SIGTERM); });
    std::string pending;
    read_to_end(child.output, [&](std::string_view text) {
      pending += text;
      for (std::size_t end = 0; (end = pending.find('\n')) != std::string::npos; pending.erase(0, end + 1))
        take_line(std::string_view(pending).substr(0, end));
    });
  }
  wait_for(child.pid);
}

void replace_process(const std::vector<std::string>& arguments) {
  execv(own_program, as_argv(arguments).data());
}

std::string find_program(const std::vector<std::string>& candidates) {
  const char* path = std::getenv("PATH");
  for (const std::string& candidate : candidates) {
    if (candidate.starts_with('/')) {
      if (access(candidate.c_str(), X_OK) == 0) return candidate;
      continue;
    }
    for (const auto folder : std::views::split(std::string_view(path != nullptr ? path : ""), ':')) {
      std::string file = fmt::format("{}/{}", std::string_view(folder.begin(), folder.end()), candidate);
      if (!candidate.empty() && file.starts_with('/') && access(file.c_str(), X_OK) == 0) return file;
    }
  }
  return {};
}

}  // namespace warpglass
