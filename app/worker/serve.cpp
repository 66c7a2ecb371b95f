// The child's process: its channel, its limits, and its end.
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "app/worker/session.hpp"
#include "cuda/emulator/observer.hpp"

namespace warpglass::worker {
namespace {

void report_crash(int signal) {
  const Header last_words{.signal = signal, .line = warpglass_site.line};
  send(channel, &last_words, sizeof last_words, MSG_NOSIGNAL);
  _exit(1);
}

void catch_crashes() {
  // Its own stack, for when the crash is that the other has overflowed.
  static std::array<char, 65'536> stack;
  const stack_t place{stack.data(), 0, stack.size()};
  sigaltstack(&place, nullptr);
  struct sigaction action{};
  action.sa_handler = report_crash;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(signal, &action, nullptr);
}

// However the parent ends, its end of the channel closes.
[[noreturn]] void end_with_parent(const std::string& folder) {
  for (pollfd wait{channel, POLLRDHUP, 0}; poll(&wait, 1, -1) <= 0;) {
  }
  std::signal(SIGTERM, SIG_IGN);
  kill(0, SIGTERM);
  usleep(50'000);
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
  kill(0, SIGKILL);
  _exit(0);
}

void transfer(const void* data, std::size_t bytes, bool sending) {
  for (auto* at = static_cast<char*>(const_cast<void*>(data)); bytes > 0;) {
    const ssize_t count = sending ? send(channel, at, bytes, MSG_NOSIGNAL) : recv(channel, at, bytes, 0);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) {
      for (;;) pause();  // until end_with_parent() has tidied up
    }
    at += count;
    bytes -= static_cast<std::size_t>(count);
  }
}

}  // namespace

void serve(const std::string& folder, bool with_gpu) {
  int type = 0;
  socklen_t length = sizeof type;
  if (getsockopt(channel, SOL_SOCKET, SO_TYPE, &type, &length) != 0 || getpgrp() != getpid() ||
      std::filesystem::exists(folder))
    fail(Cause::bad_request, "{} is for Warpglass's own use.", worker_flag);
  setenv("TMPDIR", folder.c_str(), 1);
  setenv("LC_ALL", "C", 1);
  constexpr rlimit no_core{0, 0};
  constexpr rlimit largest_file{256U << 20U, 256U << 20U};
  setrlimit(RLIMIT_CORE, &no_core);
  setrlimit(RLIMIT_FSIZE, &largest_file);
  catch_crashes();
  std::thread(end_with_parent, folder).detach();

  Session session(folder, with_gpu);
  for (Image picture;;) {
    Header header;
    transfer(&header, sizeof header, false);
    std::string bytes(header.bytes, '\0');
    transfer(bytes.data(), bytes.size(), false);
    if (header.picture.pixels() != 0) {
      Canvas canvas(header.picture);
      transfer(canvas.data(), header.picture.bytes(), false);
      picture = Image(std::move(canvas));
    }
    Image output;
    warpglass_site = {};
    bytes = encode(session.answer(decode_ask(bytes), picture, output));
    header = {bytes.size(), output.size()};
    transfer(&header, sizeof header, true);
    transfer(bytes.data(), bytes.size(), true);
    if (output) transfer(output.data(), output.size().bytes(), true);
  }
}

}  // namespace warpglass::worker
