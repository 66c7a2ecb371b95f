#include "core/base/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <mutex>
#include <thread>

#include "core/base/failure.hpp"
#include "core/base/file_system.hpp"

namespace warpglass {
namespace {

constexpr int channel_in_child = 3;
constexpr int program_streams_in_child = 4;

// A process that has used the GPU takes a while to die, and the window's thread must not wait for that.
class Reaper {
 public:
  Reaper() = default;
  Reaper(const Reaper&) = delete;
  Reaper& operator=(const Reaper&) = delete;
  ~Reaper() {
    for (const pid_t pid : dying_) waitpid(pid, nullptr, 0);
  }

  void take(pid_t pid) {
    const std::scoped_lock lock(mutex_);
    dying_.push_back(pid);
    std::erase_if(dying_, [](pid_t each) { return waitpid(each, nullptr, WNOHANG) != 0; });
  }

 private:
  std::mutex mutex_;
  std::vector<pid_t> dying_;
};

void catch_crashes(void (*on_crash)(int, std::uintptr_t)) {
  parent::catch_crashes_on_this_thread();
  struct sigaction action{};
  static const auto handler = on_crash;
  action.sa_sigaction = [](int signal, siginfo_t* about, void* /*context*/) {
    handler(signal, reinterpret_cast<std::uintptr_t>(about->si_addr));
  };
  action.sa_flags = SA_ONSTACK | SA_SIGINFO;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU})
    sigaction(signal, &action, nullptr);
}

// However the parent ends, its end of the channel closes.
[[noreturn]] void end_with_parent(const std::string& folder) {
  for (pollfd wait{channel_in_child, POLLRDHUP, 0}; poll(&wait, 1, -1) <= 0;) {
  }
  std::signal(SIGTERM, SIG_IGN);
  kill(0, SIGTERM);
  usleep(50'000);
  remove_all(folder);
  kill(0, SIGKILL);
  _exit(0);
}

void transfer_all(void* data, std::size_t bytes, bool sending) {
  for (auto* at = static_cast<char*>(data); bytes > 0;) {
    const ssize_t count =
        sending ? send(channel_in_child, at, bytes, MSG_NOSIGNAL) : recv(channel_in_child, at, bytes, 0);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) parent::stop_this_thread();  // until end_with_parent() has tidied up
    at += count;
    bytes -= static_cast<std::size_t>(count);
  }
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> arguments) {
  const auto open_channel = [](Descriptor& own_end) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      fail(Cause::unavailable, "Cannot start a child process: {}.", std::generic_category().message(errno));
    own_end = Descriptor(ends[0]);
    // Pictures cross in fewer turns, where the system allows so much.
    constexpr int buffer_bytes = 4 << 20;
    for (const int end : ends) setsockopt(end, SOL_SOCKET, SO_SNDBUF, &buffer_bytes, sizeof buffer_bytes);
    return Descriptor(ends[1]);
  };
  const std::array childs_ends{open_channel(channel_), open_channel(program_streams_)};
  arguments.insert(arguments.begin(), own_program);
  process_ = spawn(arguments, true, {childs_ends[0].number(), childs_ends[1].number()});
  fcntl(process_.output.number(), F_SETFL, O_NONBLOCK);
}

ChildProcess::~ChildProcess() {
  static Reaper reaper;
  if (process_.pid == 0) return;
  kill(-process_.pid, SIGKILL);
  reaper.take(process_.pid);
}

void ChildProcess::kill_and_wait() {
  const pid_t pid = std::exchange(process_.pid, 0);
  kill(-pid, SIGKILL);
  waitpid(pid, nullptr, 0);
  for (int tries = 0; tries < 20 && kill(-pid, 0) == 0; ++tries) usleep(5000);
}

std::optional<std::size_t> ChildProcess::transfer_some(void* data, std::size_t bytes, bool sending) {
  std::array<pollfd, 3> waits{{{channel_.number(), static_cast<short>(sending ? POLLOUT : POLLIN), 0},
                               {process_.output.number(), POLLIN, 0},
                               {program_streams_.number(), POLLIN, 0}}};
  poll(waits.data(), waits.size(), 25);
  const ssize_t count = sending ? send(channel_.number(), data, bytes, MSG_DONTWAIT | MSG_NOSIGNAL)
                                : recv(channel_.number(), data, bytes, MSG_DONTWAIT);
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) return std::nullopt;
  return std::max<ssize_t>(count, 0);
}

void ChildProcess::take_output(std::string& output, std::size_t most_bytes) const {
  std::array<char, 65'536> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const ssize_t count = read(process_.output.number(), buffer.data(), buffer.size());
  if (count > 0)
    output.append(buffer.data(), std::min(static_cast<std::size_t>(count), most_bytes - output.size()));
}

std::string ChildProcess::take_program_output() const {
  std::array<char, 65'536> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::string output;
  for (ssize_t count = 0;
       output.size() < 16U << 20U &&
       (count = recv(program_streams_.number(), buffer.data(), buffer.size(), MSG_DONTWAIT)) > 0;)
    output.append(buffer.data(), static_cast<std::size_t>(count));
  return output;
}

std::size_t ChildProcess::give_program_input(std::string_view input) const {
  return static_cast<std::size_t>(std::max<ssize_t>(
      send(program_streams_.number(), input.data(), input.size(), MSG_DONTWAIT | MSG_NOSIGNAL), 0));
}

void ChildProcess::end_program_input() const { shutdown(program_streams_.number(), SHUT_WR); }

std::size_t ChildProcess::resident_bytes() const {
  std::size_t pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process_.pid)) >> pages >> pages;
  return pages * static_cast<std::size_t>(getpagesize());
}

bool ChildProcess::was_killed() const {
  siginfo_t end{};
  for (int tries = 0; tries < 100 && end.si_pid == 0; ++tries) {
    waitid(P_PID, static_cast<id_t>(process_.pid), &end, WEXITED | WNOHANG | WNOWAIT);
    if (end.si_pid == 0) usleep(5000);
  }
  return end.si_code == CLD_KILLED && (end.si_status == SIGKILL || end.si_status == SIGTERM);
}

bool parent::exists() {
  int type = 0;
  socklen_t length = sizeof type;
  return getsockopt(channel_in_child, SOL_SOCKET, SO_TYPE, &type, &length) == 0 && getpgrp() == getpid();
}

void parent::attach(const std::string& folder, void (*on_crash)(int, std::uintptr_t)) {
  setenv("TMPDIR", folder.c_str(), 1);
  setenv("LC_ALL", "C", 1);
  constexpr rlimit no_core{0, 0};
  constexpr rlimit largest_file{256U << 20U, 256U << 20U};
  setrlimit(RLIMIT_CORE, &no_core);
  setrlimit(RLIMIT_FSIZE, &largest_file);
  catch_crashes(on_crash);
  std::thread(end_with_parent, folder).detach();
}

void parent::send(const void* data, std::size_t bytes) { transfer_all(const_cast<void*>(data), bytes, true); }
void parent::receive(void* data, std::size_t bytes) { transfer_all(data, bytes, false); }

void parent::send_and_exit(const void* data, std::size_t bytes) {
  ::send(channel_in_child, data, bytes, MSG_NOSIGNAL);
  _exit(1);
}

void parent::forward_output(bool on) {
  std::fflush(stdout);
  const Descriptor nowhere(on ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC));
  dup2(on ? STDERR_FILENO : nowhere.number(), STDOUT_FILENO);
}

void parent::give_streams_to_program() {
  std::fflush(stdout);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) dup2(program_streams_in_child, stream);
  // As on a terminal: a line is shown at once, and a prompt when the program waits for its answer.
  for (std::FILE* stream : {stdin, stdout}) std::setvbuf(stream, nullptr, _IOLBF, BUFSIZ);
}

void parent::enter_folder(const std::string& folder) {
  if (chdir(folder.c_str()) != 0)
    fail(Cause::unavailable, "Cannot work in the folder {}: {}.", folder,
         std::generic_category().message(errno));
}

void parent::catch_crashes_on_this_thread() {
  // The handler has its own stack, because the crash may be a stack overflow.
  constexpr std::size_t bytes = 1U << 20U;
  const stack_t place{mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 0,
                      bytes};
  sigaltstack(&place, nullptr);
}

void parent::interrupt(std::thread& thread) { pthread_kill(thread.native_handle(), SIGXCPU); }

void parent::flush_output() { fflush_unlocked(stdout); }

void parent::die_within(unsigned seconds) { alarm(seconds); }

void parent::stop_this_thread() {
  for (;;) pause();
}

const char* crash_text(CrashKind kind) {
  return std::array{"It divides an integer by zero", "It aborts",
                    "It runs off the end of a function; is a return missing? It stops",
                    "It touches memory that is not its own, or recurses too deeply",
                    "It is stopped"}[static_cast<std::size_t>(kind)];
}

CrashKind crash_kind(int signal) {
  switch (signal) {
    case SIGFPE: return CrashKind::division;
    case SIGXCPU: return CrashKind::interrupted;
    case SIGABRT: return CrashKind::abort;
    case SIGILL: return CrashKind::illegal_instruction;
    default: return CrashKind::bad_address;
  }
}

}  // namespace warpglass
