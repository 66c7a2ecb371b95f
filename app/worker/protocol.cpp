#include "app/worker/protocol.hpp"

#include "core/documents/labs/fields.hpp"

// Stores each listed member under its own name.
#define WARPGLASS_VISIT(member) visit(#member, value.member);
#define WARPGLASS_FIELDS(Type, ...)                                         \
  void fields(Type& value, auto&& visit) {                                  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WARPGLASS_VISIT, __VA_ARGS__)) \
  }

// Both ends are the same program, so nothing here has to stay as it is.
// NOLINTBEGIN(misc-use-internal-linkage): the archive finds these by their arguments' namespaces.
namespace warpglass {

template <>
inline constexpr bool store::stored_raw<PixelRun> = true;
template <>
inline constexpr bool store::stored_raw<Span> = true;

constexpr auto names_of(Method /*tag*/) { return std::array{"warm", "cold", "emulated"}; }
constexpr auto names_of(Space /*tag*/) {
  return std::array{"input", "output", "scratch", "variable", "shared", "constant", "local", "parameter"};
}
constexpr auto names_of(LoneKernel::Number /*tag*/) { return std::array{"integer", "single", "real"}; }
constexpr auto names_of(Use /*tag*/) { return std::array{"read", "write", "atomic"}; }
constexpr auto names_of(Cause /*tag*/) {
  return std::array{"bad_request", "bad_file", "invalid_launch", "too_slow", "out_of_memory",
                    "unavailable", "failed",   "device_lost",    "cancelled"};
}

WARPGLASS_FIELDS(PixelAt, x, y)
WARPGLASS_FIELDS(RunRequest, op, variant, backend, settings, launch, transfer)
WARPGLASS_FIELDS(Effort, least, most, budget_us)
WARPGLASS_FIELDS(LaunchRules, min_block, max_block, max_grid, block_x_multiple)
WARPGLASS_FIELDS(RoundTrip, upload, download, total, last_run, pinning_failed)
WARPGLASS_FIELDS(Request, line, space, buffer, use, bytes, offsets, repeats)
WARPGLASS_FIELDS(Inspection, pixel, found, by_reading, launch_index, launch, block_index, thread_index, warp,
                 lane, arithmetic, block_pixels, warp_pixels, spare_threads, spare_pixels, grid_reach,
                 sectors_read, sectors_written, requests)
WARPGLASS_FIELDS(Marks, cell, runs)
WARPGLASS_FIELDS(Finding, kind, message, line, count, block_index, thread_index, size, marks, topic)
WARPGLASS_FIELDS(Diagnosis, findings, sampled, cut_short, write_line, launch_line, overlap_hint)
WARPGLASS_FIELDS(Toolkit, cxx, clang, nvcc, nvcc_host_cxx, version, library_roots)
WARPGLASS_FIELDS(SourceFlaw, unset, line, name, use)
WARPGLASS_FIELDS(LoneKernel, name, numbers, settings)
WARPGLASS_FIELDS(IncludedFile, path, text)
WARPGLASS_FIELDS(KernelSource, text, op, folder, includes)

namespace user {

WARPGLASS_FIELDS(GpuCode, bytes, entry)
WARPGLASS_FIELDS(Build, source, toolkit, form, ptx, debug_ptx, source_flaws, lone, entry, host_code, gpu,
                 findings)

}  // namespace user

namespace worker {

constexpr auto names_of(Action /*tag*/) {
  return std::array{"build", "load",    "compute", "time",     "round_trip",
                    "trace", "explain", "inspect", "diagnose", "forget"};
}

WARPGLASS_FIELDS(WorkerRequest, action, build, architecture, job, poison, method, effort, model, with_layers,
                 accesses, pixel)
WARPGLASS_FIELDS(RemoteFailure, cause, message, pixels_that_fit, line)
WARPGLASS_FIELDS(Launched, name, grid, block, shared_bytes)
WARPGLASS_FIELDS(Description, lesson, block, rules, strides)
WARPGLASS_FIELDS(Answer, failure, build, description, stray_writes, launches, samples, round_trip, trace, why,
                 inspection, diagnosis)
// NOLINTEND(misc-use-internal-linkage)

std::string encode(const WorkerRequest& request) { return store::Writer::bytes_of(request); }
std::string encode(const Answer& answer) { return store::Writer::bytes_of(answer); }
WorkerRequest decode_request(std::string_view bytes) { return store::Reader::read<WorkerRequest>(bytes); }
Answer decode_answer(std::string_view bytes) { return store::Reader::read<Answer>(bytes); }

}  // namespace worker
}  // namespace warpglass
