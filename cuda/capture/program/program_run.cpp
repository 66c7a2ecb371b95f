#include "cuda/capture/program/program_run.hpp"

#include <algorithm>
#include <ctime>
#include <thread>

#include "core/base/child_process.hpp"
#include "core/base/dynamic_library.hpp"
#include "core/base/text.hpp"
#include "core/base/timing.hpp"
#include "cuda/capture/program/program_device.hpp"
#include "cuda/compiler/include/program_hooks.hpp"
#include "cuda/compiler/program/own_files.hpp"

namespace warpglass {
namespace capture {
namespace {

constexpr double publish_every_us = 250'000;

struct ProgramRun : RunState {
  user::Build build;
  ProgramRequest request;
  double patience_seconds = 0;
  std::optional<ProgramDevice> device;
  std::optional<SourceLines> lines_on_gpu;
  std::unique_ptr<HostSource> source_on_gpu;
  double published_us = 0;

  int calling_line() {
    if (device) return device->calling_line();
    const std::scoped_lock lock(mutex);
    return lines_on_gpu ? lines_on_gpu->calling_line() : 0;
  }

  void* load_for_gpu() {
    for (const std::string& names : build.gpu_libraries) {
      if (std::ranges::none_of(words_of(names), [&](std::string_view name) {
            return build.toolkit.open_library(std::string(name)) != nullptr;
          }))
        fail(Cause::unavailable, "It needs {}, which was not found.", first_word(names).first);
    }
    void* library = open_library_in_memory(build.gpu.bytes);
    if (library == nullptr) fail(Cause::unavailable, "It cannot be loaded: {}.", printable(library_error()));
    source_on_gpu = std::make_unique<HostSource>(build.all_text);
    lines_on_gpu.emplace(library, build.sources);
    return library;
  }

  // An exception of the program's own must end it, as it would anywhere else. So only the loading is
  // attempted.
  void run_main() {
    parent::catch_crashes_on_this_thread();
    void* library = nullptr;
    if (const auto failure =
            attempt([&] { library = device ? device->load_host_code(build.host_code) : load_for_gpu(); })) {
      log.add_finding(FindingKind::unchecked, 0, failure->message());
      end();
    }
    std::vector<char*> arguments{build.source.name.data()};
    for (std::string& argument : request.arguments) arguments.push_back(argument.data());
    arguments.push_back(nullptr);
    reinterpret_cast<void (*)(int, char**)>(find_function(library, "warpglass_run_program"))(
        static_cast<int>(arguments.size()) - 1, arguments.data());
  }

  [[nodiscard]] Capture results(bool with_contents) const {
    Capture capture = log.capture;
    if (device) device->add_results(capture, with_contents);
    std::ranges::stable_sort(capture.findings, {}, &Finding::kind);
    user::localise(capture.findings, build.sources);
    for (CapturedStep& step : capture.steps) user::localise(step.line, step.file, build.sources);
    for (CapturedBuffer& buffer : capture.buffers)
      buffer.line -= build.sources.file_of(buffer.line).lines_before;
    return capture;
  }

  // Waiting for input takes no time of the processor, and so no patience.
  void wait_for_end(std::thread& thread) {
    std::uint64_t calls_seen = 0;
    std::clock_t last_call = std::clock();
    while (!has_ended) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      const std::unique_lock lock(mutex, std::try_to_lock);
      if (!lock || std::exchange(calls_seen, calls.load()) != calls_seen) last_call = std::clock();
      if (!lock || has_ended) continue;
      publish();
      if (static_cast<double>(std::clock() - last_call) < patience_seconds * CLOCKS_PER_SEC) continue;
      parent::interrupt(thread);
      last_call = std::clock();
    }
  }
};

// It is never destroyed, since the program's threads may go on.
ProgramRun* current = nullptr;

}  // namespace

void RunState::end() {
  has_ended = true;
  parent::stop_this_thread();
}

Capture run_program(const user::Build& build, const ProgramRequest& request,
                    std::unique_ptr<LaunchChecker> checker, double patience_seconds,
                    const std::function<void(const Capture&)>& on_progress) {
  ProgramRun& run = *std::make_unique<ProgramRun>().release();
  run.build = build;
  run.request = request;
  run.patience_seconds = patience_seconds;
  run.published_us = now_us();
  run.publish = [&run, on_progress] {
    if (now_us() - run.published_us < publish_every_us || run.has_ended) return;
    on_progress(run.results(false));
    run.published_us = now_us();
  };
  if (checker) run.device.emplace(run.build, run, std::move(checker), request);
  parent::enter_folder(request.folder);
  parent::give_streams_to_program();
  current = &run;
  std::thread thread(&ProgramRun::run_main, &run);
  run.wait_for_end(thread);
  thread.detach();
  // A thread that has crashed in a call still has the mutex, and will never use it again.
  static_cast<void>(run.mutex.try_lock_for(std::chrono::milliseconds(20)));
  parent::flush_output();
  Capture& capture = run.log.capture;
  capture.activity.clear();
  capture.complete = capture.exit_status.has_value();
  if (run.device && capture.complete) run.device->note_what_is_left();
  return run.results(true);
}

bool handle_crash_of_program(int signal, std::uintptr_t address) {
  if (current == nullptr) return false;
  ProgramRun& run = *current;
  parent::die_within(10);
  const CrashKind kind = crash_kind(signal);
  const int line = run.calling_line();
  const std::size_t findings = run.log.capture.findings.size();
  if (kind == CrashKind::bad_address && run.device && run.device->explain_fault(address, line)) {
    parent::die_within(0);
    return true;
  }
  if (kind == CrashKind::interrupted) {
    run.log.add_finding(
        FindingKind::timeout, line,
        fmt::format(
            "The host has worked for {:.0f} s without a CUDA call, and was stopped{}. Is there a loop that never ends? If it needs longer, raise WARPGLASS_DEADLINE.",
            run.patience_seconds, on_line(line)));
  } else if (findings == run.log.capture.findings.size()) {
    run.log.add_finding(FindingKind::crash, line,
                        fmt::format("{}{}, on the host.", crash_text(kind), on_line(line)));
  }
  run.end();
}

}  // namespace capture

namespace module {

using capture::current;

void program_ended(int status) {
  current->log.capture.exit_status = status & 255;
  current->end();
}

void note_heap_block(void* start, std::size_t bytes) { current->heap.note(start, bytes); }

int calling_line() { return current->calling_line(); }

void note_allocation(std::size_t bytes, bool managed) {
  const std::scoped_lock lock(current->mutex);
  CapturedBuffer buffer{"", bytes, managed ? MemoryKind::managed : MemoryKind::device};
  if (current->lines_on_gpu)
    current->source_on_gpu->describe(buffer, current->lines_on_gpu->calling_lines(3));
  current->log.add_buffer(std::move(buffer));
}

std::size_t note_work(GpuWork work, const char* name, int line, const void* stream, Dim3 grid, Dim3 block,
                      std::size_t bytes) {
  using Kind = CapturedStep::Kind;
  const std::scoped_lock lock(current->mutex);
  capture::CaptureLog& log = current->log;
  ++current->calls;
  const std::size_t number = log.capture.occurrences.size();
  log.add_step(
      {std::array{Kind::launch, Kind::copy, Kind::fill, Kind::library}[static_cast<std::size_t>(work)],
       ptx::short_name(name).substr(0, 200),
       line,
       log.stream_number(reinterpret_cast<std::uintptr_t>(stream)),
       {},
       bytes,
       grid,
       block});
  return number;
}

void note_time(std::size_t work, float milliseconds) {
  const std::scoped_lock lock(current->mutex);
  std::vector<Occurrence>& occurrences = current->log.capture.occurrences;
  if (work < occurrences.size()) occurrences[work].gpu_us = 1000 * milliseconds;
}

void note_gpu(const char* name, const char* error) {
  const std::scoped_lock lock(current->mutex);
  if (*name != '\0') current->log.capture.device = name;
  if (error != nullptr)
    current->log.add_finding(FindingKind::crash, 0, fmt::format("On the GPU, it fails: {}.", error));
}

void mute_output(bool mute) {
  if (mute) {
    parent::forward_output(false);
  } else {
    parent::give_streams_to_program();
  }
}

}  // namespace module
}  // namespace warpglass
