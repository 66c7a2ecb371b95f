// The child process's main loop.
#include "app/worker/session.hpp"
#include "core/base/child_process.hpp"
#include "core/base/file_system.hpp"
#include "cuda/capture/program/program_run.hpp"

namespace warpglass::worker {
namespace {

void report_crash(int signal, std::uintptr_t address) {
  if (capture::handle_crash_of_program(signal, address)) return;
  const Header report{.signal = signal,
                      .line = capture::crashed_line(),
                      .in_device_memory = capture::is_device_address(address)};
  parent::send_and_exit(&report, sizeof report);
}

}  // namespace

void send_answer(const Answer& answer, const BufferSet& outputs) {
  const std::string bytes = encode(answer);
  const Header header{.bytes = bytes.size(), .output_bytes = outputs ? outputs.bytes() : 0};
  parent::send(&header, sizeof header);
  parent::send(bytes.data(), bytes.size());
  if (outputs) parent::send(outputs.data(), outputs.bytes());
}

void serve(const SessionSetup& setup) {
  if (!parent::exists() || file_status(setup.folder).exists)
    fail(Cause::bad_request, "{} is for Warpglass's own use.", worker_flag);
  parent::attach(setup.folder, report_crash);

  Session session(setup);
  for (Image picture;;) {
    Header header;
    parent::receive(&header, sizeof header);
    std::string bytes(header.bytes, '\0');
    parent::receive(bytes.data(), bytes.size());
    if (header.picture.pixels() != 0) {
      Canvas canvas(header.picture);
      parent::receive(canvas.data(), header.picture.bytes());
      picture = Image(std::move(canvas));
    }
    BufferSet outputs;
    const Answer answer = session.answer(decode_request(bytes), picture, outputs);
    send_answer(answer, outputs);
  }
}

}  // namespace warpglass::worker
