#include "app/worker/protocol.hpp"

#include "core/base/environment.hpp"
#include "core/base/text.hpp"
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
inline constexpr bool store::stored_raw<Span> = true;
template <>
inline constexpr bool store::stored_raw<LineStep> = true;
template <>
inline constexpr bool store::stored_raw<VariableWrite> = true;
template <>
inline constexpr bool store::stored_raw<RecordedAccess> = true;
template <>
inline constexpr bool store::stored_raw<SharedWrite> = true;
template <>
inline constexpr bool store::stored_raw<std::uint32_t> = true;

constexpr auto names_of(Method /*tag*/) { return std::array{"warm", "cold", "emulated"}; }
constexpr auto names_of(Space /*tag*/) {
  return std::array{"input", "output", "scratch", "variable", "shared", "constant", "local", "parameter"};
}
constexpr auto names_of(LoneKernel::Number /*tag*/) { return std::array{"integer", "single", "real"}; }
constexpr auto names_of(LoneKernel::Role /*tag*/) {
  return std::array{"input", "output", "width", "height", "count", "channels", "setting", "zero"};
}
constexpr auto names_of(LoneKernel::Axis /*tag*/) { return std::array{"columns", "rows", "elements"}; }
constexpr auto names_of(Use /*tag*/) { return std::array{"read", "write", "atomic"}; }
constexpr auto names_of(Cause /*tag*/) {
  return std::array{"bad_request", "bad_file", "invalid_launch", "too_slow", "out_of_memory",
                    "unavailable", "failed",   "device_lost",    "cancelled"};
}

WARPGLASS_FIELDS(PixelAt, x, y)
WARPGLASS_FIELDS(RunRequest, op, variant, backend, settings, launch, transfer, arrays)
WARPGLASS_FIELDS(Effort, least, most, budget_us)
WARPGLASS_FIELDS(LaunchRules, min_block, max_block, max_grid, block_x_multiple)
WARPGLASS_FIELDS(RoundTrip, upload, download, total, last_run, pinning_failed)
WARPGLASS_FIELDS(Request, line, space, buffer, use, bytes, offsets, repeats)
WARPGLASS_FIELDS(ArrayReads, buffer, by_block, by_thread)
WARPGLASS_FIELDS(Inspection, pixel, found, by_reading, launch_index, launch, block_index, thread_index, warp,
                 lane, arithmetic, block_pixels, warp_pixels, spare_threads, spare_pixels, grid_reach,
                 sectors_read, sectors_written, requests, reads)
constexpr auto names_of(Field::Kind /*tag*/) { return std::array{"number", "boolean", "pointer"}; }
WARPGLASS_FIELDS(SourceMap::File, path, lines_before)
WARPGLASS_FIELDS(SourceMap, files)
WARPGLASS_FIELDS(Field, path, offset, type, kind)
WARPGLASS_FIELDS(DataType, bytes, fields, has_more_fields)
WARPGLASS_FIELDS(Track, name, field, element_bytes, is_parameter)
WARPGLASS_FIELDS(RecordedArray, name, space, bytes, place, element, columns)
WARPGLASS_FIELDS(StepRequest, launch, kernel, pixel, block, thread, line, race, only_warp, written_byte)
WARPGLASS_FIELDS(StepRecord, request, launches, grid, block, source, files, steps, barriers, tracks, scopes,
                 writes, arrays, accesses, shared_writes, words, early_end, has_failed, notes)
WARPGLASS_FIELDS(CodeLine, text, line)
WARPGLASS_FIELDS(KernelCode, ptx, sass, why_no_sass, registers, spilled_bytes, stack_bytes)
WARPGLASS_FIELDS(LineCost, line, instructions, sectors, conflict_ways, idle_lanes)
WARPGLASS_FIELDS(CodeListing, title, gpu, architecture, launches, launch, blocks, sampled_blocks, was_cut_off,
                 source, files, code, lines)
WARPGLASS_FIELDS(Diagnosis, findings, sampled, cut_short, write_line, launch_line, overlap_hint, counts)
WARPGLASS_FIELDS(Toolkit, cxx, clang, nvcc, nvcc_host_cxx, version, cache, library_roots, disassembler)
WARPGLASS_FIELDS(SourceFlaw, unset, line, name, use)
WARPGLASS_FIELDS(FilterParameter, name, whole, min, max, start, range_is_stated, help)
WARPGLASS_FIELDS(LoneKernel::Argument, name, role, number, setting, buffer, dimensions, element_bytes,
                 is_picture, zeroed)
WARPGLASS_FIELDS(LoneKernel, name, arguments, x_axis, count_setting, input_pixel_bytes, output_pixel_bytes,
                 zeroed_bytes, filter_parameters, grid_settings, repeats_setting, fixed_block, tile,
                 shared_bytes, has_launch_of_exercise)
WARPGLASS_FIELDS(IncludedFile, path, text)
constexpr auto names_of(ElementType /*tag*/) {
  return std::array{"rgba8", "int32", "uint64", "float32", "float64", "uint8", "float16"};
}
constexpr auto names_of(ExerciseArgument::Role /*tag*/) { return std::array{"input", "output", "number"}; }
WARPGLASS_FIELDS(WorkLimit, what, is_most, bound, hint)
WARPGLASS_FIELDS(ExerciseArgument, name, element, role, zeroed)
WARPGLASS_FIELDS(ExerciseCase, values, points, shapes, bytes, grid, block, shared_bytes, limits)
WARPGLASS_FIELDS(Exercise, name, title, task, entry, has_launch, tolerance, arguments, cases)
WARPGLASS_FIELDS(KernelSource, text, op, folder, includes, may_be_filter, name, linked_files, exercise,
                 for_stepping)
constexpr auto names_of(BufferView::Style /*tag*/) {
  return std::array{"cells", "line", "heat_map", "picture"};
}
WARPGLASS_FIELDS(BufferView, type, columns, style, low, high)
WARPGLASS_FIELDS(ChosenLaunch, name, line, launch, buffers, contents, shown, view)
WARPGLASS_FIELDS(ProgramRequest, arguments, folder, on_interpreter, on_gpu, saves_launches, unattended,
                 last_launch)
WARPGLASS_FIELDS(Rerun, bytes, difference, only_rounding)

namespace user {

WARPGLASS_FIELDS(GpuCode, bytes, entry)
WARPGLASS_FIELDS(FortranCode, library, offloads)
WARPGLASS_FIELDS(PtxBuilds, optimised, debug)
WARPGLASS_FIELDS(Build, source, toolkit, form, modules, source_flaws, lone, entry, host_code, gpu, findings,
                 binding, notes, sources, all_text, gpu_libraries, launch, language, fortran,
                 lacks_shared_types)

}  // namespace user

namespace worker {

constexpr auto names_of(Action /*tag*/) {
  return std::array{"warm_up", "build",   "load", "compute", "time",     "round_trip", "trace",
                    "explain", "inspect", "code", "step",    "diagnose", "forget",     "watch"};
}

WARPGLASS_FIELDS(WorkerRequest, action, build, architecture, job, poison, method, effort, model, with_layers,
                 accesses, pixel, program, step, launch)
WARPGLASS_FIELDS(RemoteFailure, cause, message, pixels_that_fit, line)
WARPGLASS_FIELDS(Launched, name, grid, block, shared_bytes)
WARPGLASS_FIELDS(Description, lesson, block, rules, strides, device, on_gpu)
WARPGLASS_FIELDS(Answer, failure, build, description, stray_writes, unwritten, unwritten_channels, launches,
                 samples, round_trip, trace, why, inspection, diagnosis, rerun, capture, steps, listing,
                 more_follow)
// NOLINTEND(misc-use-internal-linkage)

double deadline_seconds() {
  return std::max(parse_number(environment("WARPGLASS_DEADLINE")).value_or(15), 1.0);
}

void throw_failure(const Answer& answer) {
  if (const auto& failure = answer.failure) {
    // The child's GPU is lost, not this process's.
    const Cause cause = failure->cause == Cause::device_lost ? Cause::failed : failure->cause;
    throw Failure(cause, failure->message, failure->pixels_that_fit).on_line(failure->line);
  }
}

std::string encode(const WorkerRequest& request) { return store::Writer::bytes_of(request); }
std::string encode(const Answer& answer) { return store::Writer::bytes_of(answer); }
WorkerRequest decode_request(std::string_view bytes) { return store::Reader::read<WorkerRequest>(bytes); }
Answer decode_answer(std::string_view bytes) { return store::Reader::read<Answer>(bytes); }

}  // namespace worker
}  // namespace warpglass
