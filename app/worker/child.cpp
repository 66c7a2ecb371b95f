#include "app/worker/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <random>

#include "core/text.hpp"

namespace warpglass::worker {
namespace {

constexpr std::size_t most_prints = 4000;
// A slider that moves on should not cost a new process.
constexpr double grace_after_stop_us = 400'000;

// A process that has used the GPU takes a while to die, and the window's thread must not wait for that.
class Undertaker {
 public:
  Undertaker() = default;
  Undertaker(const Undertaker&) = delete;
  Undertaker& operator=(const Undertaker&) = delete;
  ~Undertaker() {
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

double seconds_allowed(const Ask& ask) {
  if (ask.verb == Verb::build) return 90;
  const char* set = std::getenv("WARPGLASS_DEADLINE");
  const double base = std::max(parse_number(set != nullptr ? set : "").value_or(15), 1.0);
  // A trace may have to compile first.
  return base * (1 + static_cast<double>(ask.job.picture.size().pixels()) / 2e6) *
             (ask.verb == Verb::trace ? 3 : 1) +
         (ask.verb == Verb::time ? static_cast<double>(ask.effort.least) : 0);
}

std::size_t resident_bytes(pid_t pid) {
  std::size_t pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", pid)) >> pages >> pages;
  return pages * static_cast<std::size_t>(getpagesize());
}

// For a process whose channel has closed, and which is therefore ending.
bool was_killed(pid_t pid) {
  siginfo_t end{};
  for (int tries = 0; tries < 100 && end.si_pid == 0; ++tries) {
    waitid(P_PID, static_cast<id_t>(pid), &end, WEXITED | WNOHANG | WNOWAIT);
    if (end.si_pid == 0) usleep(5000);
  }
  return end.si_code == CLD_KILLED && (end.si_status == SIGKILL || end.si_status == SIGTERM);
}

const char* signal_text(int signal) {
  switch (signal) {
    case SIGFPE: return "It divides an integer by zero";
    case SIGABRT: return "It aborts";
    case SIGILL: return "It runs off the end of a function; is a return missing? It stops";
    default: return "It touches memory that is not its own, or recurses too deeply";
  }
}

}  // namespace

struct Child::Watch {
  std::stop_token stop;
  double seconds;
  std::size_t most_memory;
  bool gracious;
  bool building;
  double start_us = now_us();
  double checked_us = now_us();
  double stopped_us = 0;
  std::string prints{};
};

Child::Child(bool with_gpu) {
  const char* temporary = std::getenv("TMPDIR");
  std::random_device random;
  folder_ = fmt::format("{}/warpglass-{:08x}{:08x}",
                        temporary != nullptr && *temporary == '/' ? temporary : "/tmp", random(), random());
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail(Cause::unavailable, "Cannot start a process for the kernel: {}.",
         std::generic_category().message(errno));
  socket_ = Descriptor(ends[0]);
  const Descriptor childs_end(ends[1]);
  process_ =
      spawn({"/proc/self/exe", std::string(worker_flag), folder_, with_gpu ? "gpu" : "cpu"}, true, ends[1]);
  fcntl(process_.output.number(), F_SETFL, O_NONBLOCK);
}

Child::~Child() {
  static Undertaker undertaker;
  kill(-process_.pid, SIGKILL);
  if (!compiling_) {
    undertaker.take(process_.pid);
    return;
  }
  waitpid(process_.pid, nullptr, 0);
  // A compiler may still be writing as it dies.
  for (int tries = 0; tries < 20 && kill(-process_.pid, 0) == 0; ++tries) usleep(5000);
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

bool Child::drain(std::string& prints) const {
  std::array<char, 65'536> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const ssize_t count = read(process_.output.number(), buffer.data(), buffer.size());
  if (count > 0)
    prints.append(buffer.data(), std::min(static_cast<std::size_t>(count), most_prints - prints.size()));
  return count > 0;
}

void Child::check_limits(Watch& watch) const {
  const double now = now_us();
  if (now - watch.checked_us < 20'000) return;
  watch.checked_us = now;
  if (watch.stop.stop_requested() && watch.stopped_us == 0) watch.stopped_us = now;
  if (watch.stopped_us != 0 && (!watch.gracious || now - watch.stopped_us > grace_after_stop_us))
    throw_if_cancelled(watch.stop);
  if (now - watch.start_us > watch.seconds * 1e6) {
    if (watch.building) fail(Cause::unavailable, "The compiler was stopped after {:.0f} s.", watch.seconds);
    fail(Cause::too_slow,
         "It was still running after {:.0f} s, and was stopped. Is there a loop that never ends?",
         watch.seconds);
  }
  if (resident_bytes(process_.pid) > watch.most_memory)
    fail(Cause::failed, "It took over {} of memory, and was stopped.", bytes_text(watch.most_memory));
}

void Child::transfer(void* data, std::size_t bytes, bool sending, Watch& watch) {
  for (auto* at = static_cast<char*>(data); bytes > 0;) {
    std::array<pollfd, 2> waits{{{socket_.number(), static_cast<short>(sending ? POLLOUT : POLLIN), 0},
                                 {process_.output.number(), POLLIN, 0}}};
    poll(waits.data(), waits.size(), 25);
    drain(watch.prints);
    check_limits(watch);
    const ssize_t count = sending ? send(socket_.number(), at, bytes, MSG_DONTWAIT | MSG_NOSIGNAL)
                                  : recv(socket_.number(), at, bytes, MSG_DONTWAIT);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) fail_as_dead({}, watch);
    at += std::max<ssize_t>(count, 0);
    bytes -= static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
}

void Child::fail_as_dead(const Header& last_words, Watch& watch) {
  drain(watch.prints);
  const std::string_view said = last_line(watch.prints);
  const std::string quote = said.empty() ? "" : " It printed: " + printable(said.substr(0, 300));
  if (watch.building) fail(Cause::unavailable, "The process that compiles it has died.{}", quote);
  if (last_words.signal == 0 && was_killed(process_.pid))
    fail(Cause::unavailable, "Its process was killed from outside. Is the computer short of memory?");
  if (last_words.signal == 0) fail(Cause::failed, "It ends the whole program; does it call exit()?{}", quote);
  throw Failure(Cause::failed,
                fmt::format("{}{}.{}", signal_text(last_words.signal), on_line(last_words.line), quote))
      .on_line(last_words.line);
}

Child::Reply Child::call(const Ask& ask, const std::stop_token& stop) {
  const Image& picture = ask.job.picture;
  Watch watch{stop, seconds_allowed(ask), (std::size_t{2} << 30U) + 24 * picture.size().bytes(),
              ask.verb != Verb::build && ask.verb != Verb::load && ask.verb != Verb::diagnose,
              ask.verb == Verb::build};
  compiling_ = ask.verb == Verb::build || ask.verb == Verb::trace;
  std::string bytes = encode(ask);
  const bool new_picture = picture && std::exchange(picture_, picture) != picture;
  Header header{bytes.size(), new_picture ? picture.size() : Size{}};
  transfer(&header, sizeof header, true, watch);
  transfer(bytes.data(), bytes.size(), true, watch);
  if (new_picture) transfer(const_cast<Pixel*>(picture.data()), picture.size().bytes(), true, watch);

  transfer(&header, sizeof header, false, watch);
  if (header.signal != 0 || header.bytes > watch.most_memory) fail_as_dead(header, watch);
  bytes.resize(header.bytes);
  transfer(bytes.data(), bytes.size(), false, watch);
  Reply reply{decode_answer(bytes), {}, {}};
  if (header.picture.pixels() != 0) {
    Canvas canvas(header.picture);
    transfer(canvas.data(), header.picture.bytes(), false, watch);
    reply.picture = Image(std::move(canvas));
  }
  drain(watch.prints);
  reply.prints = std::move(watch.prints);
  compiling_ = false;
  return reply;
}

}  // namespace warpglass::worker
