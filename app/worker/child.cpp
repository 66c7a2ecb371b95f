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
  const double base = std::max(parse_number(environment("WARPGLASS_DEADLINE")).value_or(15), 1.0);
  // A trace may have to compile first.
  return base * (1 + static_cast<double>(request.job.picture.size().pixels()) / 2e6) *
             (request.action == Action::trace ? 3 : 1) +
         (request.action == Action::time ? static_cast<double>(request.effort.least) : 0);
}

const char* signal_text(int signal) {
  switch (crash_kind(signal)) {
    case CrashKind::division: return "It divides an integer by zero";
    case CrashKind::abort: return "It aborts";
    case CrashKind::illegal_instruction:
      return "It runs off the end of a function; is a return missing? It stops";
    case CrashKind::bad_address: break;
  }
  return "It touches memory that is not its own, or recurses too deeply";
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
};

Child::Child(bool with_gpu)
    : folder_(new_folder_name()), process_({std::string(worker_flag), folder_, with_gpu ? "gpu" : "cpu"}) {}

Child::~Child() {
  if (!compiling_) return;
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
    fail(Cause::failed, "It took over {} of memory, and was stopped.", bytes_text(watch.most_memory));
}

void Child::transfer(void* data, std::size_t bytes, bool sending, Watch& watch) {
  for (auto* at = static_cast<char*>(data); bytes > 0;) {
    const std::optional<std::size_t> moved = process_.transfer_some(at, bytes, sending);
    process_.take_output(watch.prints, most_printed_bytes);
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
  throw Failure(Cause::failed,
                fmt::format("{}{}.{}", signal_text(crash_report.signal), on_line(crash_report.line), quote))
      .on_line(crash_report.line);
}

Child::Reply Child::call(const WorkerRequest& request, const std::stop_token& stop) {
  const Image& picture = request.job.picture;
  Watch watch{stop, seconds_allowed(request), (std::size_t{2} << 30U) + 24 * picture.size().bytes(),
              request.action > Action::load && request.action != Action::diagnose,
              request.action <= Action::build};
  compiling_ = request.action <= Action::build || request.action == Action::trace;
  std::string bytes = encode(request);
  const bool new_picture = picture && std::exchange(picture_, picture) != picture;
  Header header{bytes.size(), new_picture ? picture.size() : Size{}};
  transfer(&header, sizeof header, true, watch);
  transfer(bytes.data(), bytes.size(), true, watch);
  if (new_picture) transfer(const_cast<Pixel*>(picture.data()), picture.size().bytes(), true, watch);

  transfer(&header, sizeof header, false, watch);
  if (header.signal != 0 || std::max(header.bytes, header.output_bytes) > watch.most_memory)
    fail_as_dead(header, watch);
  bytes.resize(header.bytes);
  transfer(bytes.data(), bytes.size(), false, watch);
  Reply reply{decode_answer(bytes), {}, {}};
  reply.outputs = PageBuffer::to_overwrite(header.output_bytes);
  transfer(reply.outputs.data(), header.output_bytes, false, watch);
  process_.take_output(watch.prints, most_printed_bytes);
  reply.prints = std::move(watch.prints);
  compiling_ = false;
  return reply;
}

}  // namespace warpglass::worker
