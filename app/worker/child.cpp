#include "app/worker/child.hpp"

#include <random>

#include "core/base/environment.hpp"
#include "core/base/file_system.hpp"
#include "core/base/text.hpp"

namespace warpglass::worker {
namespace {

// A cancelled call gets time to end, so that moving a slider does not restart the child.
constexpr double grace_after_stop_us = 400'000;

double seconds_allowed(const WorkerRequest& request) {
  if (request.action <= Action::build) return 90;
  const double base = deadline_seconds();
  // A trace may have to compile first.
  return base * (1 + static_cast<double>(request.job.picture.size().pixels()) / 2e6) *
             (request.action == Action::trace ? 3 : 1) +
         (request.action == Action::time ? static_cast<double>(request.effort.least) : 0);
}

std::string new_folder_name() {
  const std::string temporary = environment("TMPDIR");
  std::random_device random;
  return fmt::format("{}/warpglass-{:08x}{:08x}", temporary.starts_with('/') ? temporary : "/tmp", random(),
                     random());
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
  std::function<void()> while_waiting{};
};

Child::Child(bool with_gpu)
    : folder_(new_folder_name()), process_({std::string(worker_flag), folder_, with_gpu ? "gpu" : "cpu"}) {}

Child::~Child() {
  if (!has_files_) return;
  process_.kill_and_wait();
  remove_all(folder_);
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
  if (process_.resident_bytes() > watch.most_memory)
    fail(watch.while_waiting ? Cause::out_of_memory : Cause::failed,
         "It took over {} of memory, and was stopped.", bytes_text(watch.most_memory));
}

void Child::transfer(void* data, std::size_t bytes, bool sending, Watch& watch) {
  for (auto* at = static_cast<char*>(data); bytes > 0;) {
    const std::optional<std::size_t> moved = process_.transfer_some(at, bytes, sending);
    if (watch.while_waiting) {
      watch.while_waiting();
    } else {
      process_.take_output(watch.prints, most_printed_bytes);
    }
    if (!moved) fail_as_dead({}, watch);
    check_limits(watch);
    at += *moved;
    bytes -= *moved;
  }
}

void Child::fail_as_dead(const Header& crash_report, Watch& watch) {
  process_.take_output(watch.prints, most_printed_bytes);
  const std::string_view said = last_line(watch.prints);
  const std::string quote = said.empty() ? "" : " It printed: " + printable(said.substr(0, 300));
  if (watch.building) fail(Cause::unavailable, "The process that compiles it has died.{}", quote);
  if (crash_report.signal == 0 && process_.was_killed())
    fail(Cause::unavailable, "Its process was killed from outside. Is the computer short of memory?");
  if (crash_report.signal == 0)
    fail(Cause::failed, "It ends the whole program; does it call exit()?{}", quote);
  if (crash_report.in_device_memory) {
    throw Failure(Cause::failed,
                  fmt::format("The host touches device memory{}, which only a kernel can. Use cudaMemcpy.{}",
                              on_line(crash_report.line), quote))
        .on_line(crash_report.line);
  }
  throw Failure(Cause::failed, fmt::format("{}{}.{}", crash_text(crash_kind(crash_report.signal)),
                                           on_line(crash_report.line), quote))
      .on_line(crash_report.line);
}

Child::Reply Child::call(const WorkerRequest& request, const std::stop_token& stop) {
  const Image& picture = request.job.picture;
  Watch watch{stop, seconds_allowed(request), (std::size_t{2} << 30U) + 24 * picture.size().bytes(),
              request.action > Action::load && request.action != Action::diagnose,
              request.action <= Action::build};
  has_files_ = request.action <= Action::build || request.action == Action::trace;
  send(request, watch);
  Reply reply = receive(watch);
  process_.take_output(watch.prints, most_printed_bytes);
  reply.prints = std::move(watch.prints);
  has_files_ = false;
  return reply;
}

void Child::follow(const WorkerRequest& request, double seconds,
                   const std::function<void(const ChildProcess&)>& while_waiting,
                   const std::function<void(Capture)>& take, const std::stop_token& stop) {
  Watch watch{stop, seconds, physical_memory_bytes() / 4 * 3, false, false};
  watch.while_waiting = [&] { while_waiting(process_); };
  // The program may leave files in the folder.
  has_files_ = true;
  send(request, watch);
  for (bool more = true; more;) {
    Answer answer = receive(watch).answer;
    throw_failure(answer);
    more = answer.more_follow;
    take(std::move(answer.capture).value());
  }
  while_waiting(process_);
}

void Child::send(const WorkerRequest& request, Watch& watch) {
  const Image& picture = request.job.picture;
  std::string bytes = encode(request);
  const bool new_picture = picture && std::exchange(picture_, picture) != picture;
  Header header{bytes.size(), new_picture ? picture.size() : Size{}};
  transfer(&header, sizeof header, true, watch);
  transfer(bytes.data(), bytes.size(), true, watch);
  if (new_picture) transfer(const_cast<Pixel*>(picture.data()), picture.size().bytes(), true, watch);
}

Child::Reply Child::receive(Watch& watch) {
  Header header;
  transfer(&header, sizeof header, false, watch);
  if (header.signal != 0 || std::max(header.bytes, header.output_bytes) > watch.most_memory)
    fail_as_dead(header, watch);
  std::string bytes(header.bytes, '\0');
  transfer(bytes.data(), bytes.size(), false, watch);
  Reply reply{decode_answer(bytes), PageBuffer::to_overwrite(header.output_bytes), {}};
  transfer(reply.outputs.data(), header.output_bytes, false, watch);
  return reply;
}

}  // namespace warpglass::worker
