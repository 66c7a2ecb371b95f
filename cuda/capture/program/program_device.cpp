// Calls, errors and memory.
#include "cuda/capture/program/program_device.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "cuda/capture/error_names.hpp"

namespace warpglass::capture {
namespace {

// Of an H100. A program that asks for more gets CUDA's own error.
constexpr std::size_t largest_gpu_bytes = 85'000'000'000;

bool has_part(std::string_view name, std::string_view part) { return name.find(part) != nowhere; }

std::string named(const Region& region) {
  return region.name.empty() ? "a buffer" : fmt::format("`{}`", printable(region.name));
}

}  // namespace

ProgramDevice::ProgramDevice(const user::Build& build, RunState& run, std::unique_ptr<LaunchChecker> checker,
                             const ProgramRequest& request)
    : Device(build.modules, build.sources),
      run_(&run),
      source_(build.all_text),
      checker_(std::move(checker)) {
  limits = program_limits;
  if (request.saves_launches) saver_.emplace(request.last_launch.has_value());
  launches_before_last_ = request.last_launch;
  print = [this](std::string_view text) {
    constexpr std::size_t most_bytes = 8U << 20U;  // as CUDA's own buffer
    const std::scoped_lock lock(prints_mutex_);
    if (prints_.size() < most_bytes) prints_ += text;
  };
}

Error ProgramDevice::call(const char* name, const std::function<Error()>& body) {
  const std::scoped_lock lock(run_->mutex);
  ++run_->calls;
  if (fault_is_known_) return fault_;
  const char* outer = std::exchange(function_, name);
  Error error = success;
  const auto failure = attempt([&] { error = body(); });
  if (failure) error = error_for(*failure);
  if (!failure && error != success && has_part(name, "Memcpy")) {
    run_->log.add_finding(
        FindingKind::bad_copy, calling_line(),
        fmt::format("{}{} fails: {}.{}", name, on_line(calling_line()), name_and_text(error).second,
                    error == invalid_symbol
                        ? " Pass the __device__ or __constant__ variable itself, without & or quotes."
                        : ""));
  }
  if (library_step_) run_->log.add_step(*std::exchange(library_step_, std::nullopt));
  if (has_part(name, "Synchronize") || has_part(name, "WaitEvent"))
    run_->log.add_step(step(Step::Kind::wait, has_part(name, "WaitEvent")));
  if (fault_is_known_) error = fault_;
  if (error != success) note_error(error);
  if (has_host_memory_) guard_host_memory();
  function_ = outer;
  run_->publish();
  return error;
}

Error ProgramDevice::error_for(const Failure& failure) {
  const int line = failure.line() != 0 ? failure.line() : calling_line();
  const auto note = [&](FindingKind kind, const char* verb) {
    run_->log.add_finding(kind, line,
                          fmt::format("{}{} {}. {}", function_, on_line(line), verb, failure.message()));
  };
  if (failure.detail() == Detail::bad_copy || failure.detail() == Detail::use_after_free) {
    note(failure.detail() == Detail::bad_copy ? FindingKind::bad_copy : FindingKind::use_after_free,
         "goes wrong");
    return has_part(failure.message(), "pitch") ? invalid_pitch : invalid_value;
  }
  if (failure.cause() == Cause::invalid_launch) {
    note(FindingKind::invalid_launch, "is refused");
    return invalid_value;
  }
  run_->log.add_finding(FindingKind::unchecked, line, failure.message());
  run_->end();
}

void ProgramDevice::note_error(Error error) {
  const bool is_launch = has_part(function_, "launch");
  const int line = is_launch ? launch_line_ : calling_line();
  if (unseen_errors_.size() < 20 && (is_launch || source_.ignores_result(line, function_)))
    unseen_errors_.push_back({function_, line, error});
}

void ProgramDevice::note_error_seen() {
  const std::scoped_lock lock(run_->mutex);
  unseen_errors_.clear();
}

void ProgramDevice::lacks(const char* what) {
  run_->mutex.lock();
  error_for(attempt([&] { Device::lacks(what); }).value());
  run_->end();
}

void ProgramDevice::order(Timeline earlier, Timeline later) {
  order_.order(earlier, later);
  if (later != host_timeline) return;
  fault_is_known_ = fault_ != success;
  std::fwrite(prints_.data(), 1, prints_.size(), stdout);
  prints_.clear();
  if (has_host_memory_) guard_host_memory();
}

CapturedStep ProgramDevice::step(Step::Kind kind, bool on_stream) {
  return {kind, function_, calling_line(), on_stream ? run_->log.stream_number(order_.stream()) : -1};
}

std::size_t ProgramDevice::buffer_of(const ptx::Segment& segment) {
  const auto [known, is_new] = buffers_.try_emplace(segment.id);
  if (is_new)
    known->second =
        run_->log.add_buffer({segment.name, segment.bytes, segment.kind, 0,
                              segment.name.empty() ? std::nullopt : source_.type_of_variable(segment.name)});
  return known->second;
}

void* ProgramDevice::allocate(std::size_t bytes, MemoryKind kind, std::size_t row_bytes) {
  if (bytes > largest_gpu_bytes) return nullptr;
  ptx::Segment* segment = allocate_kind(bytes, kind);
  if (segment == nullptr) {
    fail(Cause::out_of_memory,
         "It asks for {}{}, and has {} already. The interpreted GPU has {}. Try a smaller problem.",
         bytes_text(bytes), on_line(calling_line()), bytes_text(memory.bytes_in_use()),
         bytes_text(ptx::Memory::capacity));
  }
  CapturedBuffer buffer{.name = "", .bytes = bytes, .kind = kind};
  if (source_lines() != nullptr) source_.describe(buffer, source_lines()->calling_lines(3));
  if (buffer.type) buffer.columns = row_bytes / bytes_of(*buffer.type);
  segment->name = buffer.name;
  Step made = step(Step::Kind::allocation, false);
  made.line = buffer.line;
  made.bytes = bytes;
  made.buffers = {buffers_[segment->id] = run_->log.add_buffer(std::move(buffer))};
  allocations_[segment->id] = {segment, made.buffers[0]};
  run_->log.add_step(std::move(made));
  checker_->allocation(*segment, kind);
  has_host_memory_ = has_host_memory_ || kind != MemoryKind::device;
  return pointer_to(*segment);
}

void ProgramDevice::refuse_if_freed(const void* pointer, const char* role) {
  const ptx::Segment* segment = memory.find(reinterpret_cast<std::uintptr_t>(pointer));
  if (segment == nullptr || segment->freed_bytes == 0) return;
  const auto freed = std::ranges::find(freed_, segment->id, &std::pair<unsigned, int>::first);
  fail(Cause::failed, Detail::use_after_free,
       "Its {}, {}, has been freed{}. Free it once, after its last use.", role, named(*segment),
       on_line(freed != freed_.end() ? freed->second : 0));
}

bool ProgramDevice::release(void* pointer) {
  const ptx::Segment* found = memory.find(reinterpret_cast<std::uintptr_t>(pointer));
  // After a reset, many programs free their memory all the same.
  if (found != nullptr && std::ranges::count(freed_, std::pair(found->id, -1)) != 0) return false;
  refuse_if_freed(pointer, "buffer");
  const auto allocation =
      found != nullptr && pointer == pointer_to(*found) ? allocations_.find(found->id) : allocations_.end();
  if (allocation == allocations_.end()) return false;
  ptx::Segment& segment = *allocation->second.segment;
  Step made = step(Step::Kind::release, false);
  made.buffers = {allocation->second.buffer};
  checker_->release(segment, made.line);
  if (saver_) saver_->release(segment);
  order_.release(segment.id);
  freed_.emplace_back(segment.id, has_part(function_, "Reset") ? -1 : made.line);
  if (freed_.size() > 1000) freed_.pop_front();
  run_->log.release_buffer(made.buffers[0]);
  run_->log.add_step(std::move(made));
  buffers_.erase(segment.id);
  allocations_.erase(allocation);
  memory.retire(segment);
  return true;
}

void ProgramDevice::release_all() {
  while (!allocations_.empty()) release(pointer_to(*allocations_.begin()->second.segment));
}

Device::Side ProgramDevice::checked_side(Rows rows, std::size_t width, std::size_t height,
                                         bool must_be_on_device, const char* role) {
  refuse_if_freed(rows.start, role);
  const ptx::Segment* segment = memory.find(reinterpret_cast<std::uintptr_t>(rows.start));
  const Side side = side_of(rows, width, height, must_be_on_device,
                            segment != nullptr && !segment->name.empty()
                                ? fmt::format("{}, {},", role, named(*segment)).c_str()
                                : role);
  const std::size_t bytes = (height - 1) * rows.pitch + width;
  if (const auto room = side.segment == nullptr ? run_->heap.room_at(rows.start) : std::nullopt;
      room && *room < bytes) {
    fail(Cause::failed, Detail::bad_copy,
         "Its {}, on the host, has room for {}, and it takes {}. Are both sizes in bytes?", role,
         counted(static_cast<double>(*room), "byte"), grouped(static_cast<double>(bytes)));
  }
  return side;
}

void ProgramDevice::note_rows(const Side& side, std::size_t pitch, std::size_t width, std::size_t height,
                              Use use) {
  if (side.segment == nullptr) return;
  StreamOrder::Touch made{function_, calling_line(), use};
  for (std::size_t row = 0; row < height; ++row)
    made.bytes.add(side.offset + row * pitch, side.offset + row * pitch + width);
  touch(*side.segment, std::move(made));
}

void ProgramDevice::copy(Rows to, Rows from, std::size_t width, std::size_t height, Direction direction) {
  if (width == 0 || height == 0 || fault_ != success) return;
  const bool both = direction == Direction::device_to_device;
  const Side target =
      checked_side(to, width, height, both || direction == Direction::host_to_device, "destination");
  const Side source =
      checked_side(from, width, height, both || direction == Direction::device_to_host, "source");
  Step made = step(Step::Kind::copy);
  for (std::size_t row = 0; row < height; ++row) {
    std::memmove(target.data + row * to.pitch, source.data + row * from.pitch, width);
    if (target.segment != nullptr)
      checker_->copy(*target.segment, target.offset + row * to.pitch, source.segment,
                     source.offset + row * from.pitch, width, made.line);
  }
  note_rows(source, from.pitch, width, height, Use::read);
  note_rows(target, to.pitch, width, height, Use::write);
  const auto label = [&](const Side& side) {
    if (side.segment == nullptr) return std::string("host");
    return buffer_label(run_->log.capture.buffers[made.buffers.emplace_back(buffer_of(*side.segment))]);
  };
  made.name = label(source);
  made.name += " to " + label(target);
  made.bytes = width * height;
  run_->log.add_step(std::move(made));
}

void ProgramDevice::fill(Rows to, int byte, std::size_t width, std::size_t height) {
  if (width == 0 || height == 0 || fault_ != success) return;
  const Side target = checked_side(to, width, height, true, "destination");
  Step made = step(Step::Kind::fill);
  for (std::size_t row = 0; row < height; ++row) {
    std::memset(target.data + row * to.pitch, byte, width);
    checker_->copy(*target.segment, target.offset + row * to.pitch, nullptr, 0, width, made.line);
  }
  note_rows(target, to.pitch, width, height, Use::write);
  made.buffers = {buffer_of(*target.segment)};
  made.bytes = width * height;
  run_->log.add_step(std::move(made));
}

void* ProgramDevice::library_access(const void* pointer, std::size_t bytes, bool writing) {
  if (bytes == 0) return nullptr;
  const Side side =
      checked_side({const_cast<void*>(pointer), 0}, bytes, 1, true, writing ? "output" : "input");
  if (!library_step_) library_step_ = step(Step::Kind::library);
  if (std::ranges::count(library_step_->buffers, buffer_of(*side.segment)) == 0)
    library_step_->buffers.push_back(buffer_of(*side.segment));
  // Its columns may have gaps, which other streams are free to use. So only its first byte counts for races.
  note_rows(side, 0, 1, 1, writing ? Use::write : Use::read);
  if (writing) checker_->copy(*side.segment, side.offset, nullptr, 0, bytes, library_step_->line);
  return side.data;
}

bool ProgramDevice::explain_fault(std::uintptr_t address, int line) {
  const std::scoped_lock lock(run_->mutex);
  const ptx::Segment* segment = memory.find(address);
  if (segment == nullptr && *function_ != '\0' && has_part(function_, "Memcpy"))
    run_->log.add_finding(
        FindingKind::bad_copy, line,
        fmt::format(
            "{}{} crashes on the host's side. Is that pointer set, and is there room for all the bytes?",
            function_, on_line(line)));
  if (segment == nullptr) return false;
  if (const auto failure = attempt([&] { refuse_if_freed(pointer_to(*segment), "buffer"); })) {
    run_->log.add_finding(
        FindingKind::use_after_free, line,
        fmt::format("An access by the host{} goes wrong. {}", on_line(line), failure->message()));
    return false;
  }
  if (const auto allocation = allocations_.find(segment->id);
      allocation != allocations_.end() && allocation->second.is_guarded)
    return explain_guard(allocation->second, address - segment->address, line);
  run_->log.add_finding(
      FindingKind::crash, line,
      fmt::format(
          "The host touches {}{}, which is device memory. Only a kernel can. Copy it to the host with cudaMemcpy first.",
          named(*segment), on_line(line)));
  return false;
}

void ProgramDevice::note_what_is_left() {
  CaptureLog& log = run_->log;
  if (!unseen_errors_.empty()) {
    const UnseenError& first = unseen_errors_.front();
    log.add_finding(FindingKind::ignored_error, first.line,
                    fmt::format("{}{} fails with \"{}\", and the program never looks. {}", first.function,
                                on_line(first.line), name_and_text(first.error).second,
                                has_part(first.function, "launch") ? "Call cudaGetLastError() after a launch."
                                                                   : "Check what every CUDA call returns."));
  }
  if (!prints_.empty())
    log.capture.notes.emplace_back(
        "The program ends without waiting for the GPU, so what its last kernels print is lost. Call cudaDeviceSynchronize() first.");
  if (fault_ != success || log.capture.exit_status != 0) return;
  for (const auto& [id, allocation] : allocations_) {
    const CapturedBuffer& buffer = log.capture.buffers[allocation.buffer];
    if (buffer.line != 0)
      log.add_finding(FindingKind::leak, buffer.line,
                      fmt::format("The {} of {}{} are never freed. Call {} after the last use.",
                                  counted(static_cast<double>(allocation.segment->bytes), "byte"),
                                  named(*allocation.segment), on_line(buffer.line),
                                  buffer.kind == MemoryKind::pinned ? "cudaFreeHost" : "cudaFree"));
  }
}

void ProgramDevice::add_results(Capture& capture, bool with_contents) const {
  checker_->report(capture.findings, capture.notes);
  if (with_contents && saver_) saver_->add_to(capture);
}

}  // namespace warpglass::capture
