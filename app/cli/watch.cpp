#include <algorithm>

#include "app/cli/check_report.hpp"
#include "app/cli/commands.hpp"
#include "app/wiring.hpp"
#include "core/base/file_system.hpp"
#include "core/base/terminal.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/kernel_file.hpp"
#include "core/run/grading/program_review.hpp"
#include "core/run/step_text.hpp"

namespace warpglass::cli {
namespace {

using Kind = CapturedStep::Kind;

KernelSource source_of(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    if (!is_listed(".cu .cpp .cc .cxx .c", lower_case(file_extension(file))))
      fail(Cause::bad_request, "\"{}\" is no .cu, .cpp or .c file. The program's own arguments go after --.",
           printable(file));
    read_kernel_file(file);
  }
  std::vector<std::string> others = files;
  const auto first = std::ranges::find_if(others, is_cuda_name);
  if (first == others.end()) fail(Cause::bad_request, "A CUDA program has at least one .cu file.");
  KernelSource source = source_of_file(*first, std::string(program_name));
  others.erase(first);
  source.linked_files = std::move(others);
  return source;
}

// Shows the program's output as it comes, and how far a long run is.
class Console {
 public:
  explicit Console(bool shows_output) : shows_output_(shows_output) {}

  std::stop_source stop;
  std::string shown;

  ProgramListener listener() {
    return {[this] {
              if (was_interrupted()) stop.request_stop();
              return take_standard_input();
            },
            [this](std::string_view text) { write(shows_output_ ? text : "", stdout); },
            [this](std::string_view text) { write(text, stderr); },
            [this](const Capture& capture) { show_progress(capture); }};
  }

  // So that what follows starts on a line of its own.
  void end_line() { write(at_line_start_ ? "" : "\n", stdout); }

 private:
  void write(std::string_view text, std::FILE* stream) {
    if (std::exchange(shows_progress_, false)) fmt::print(stderr, "\r\033[K");
    if (text.empty()) return;
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
    if (stream != stdout) return;
    at_line_start_ = text.back() == '\n';
    if (shown.size() < 64U << 20U) shown += text;
  }

  void show_progress(const Capture& capture) {
    if (was_interrupted()) stop.request_stop();
    const bool on_terminal = errors_go_to_terminal();
    if (capture.activity.empty() || now_us() < next_progress_us_ || (on_terminal && !at_line_start_)) return;
    next_progress_us_ = now_us() + (on_terminal ? 0 : 10e6);
    if (on_terminal) fmt::print(stderr, "\r\033[Kwarpglass: {}", capture.activity.substr(0, 66));
    if (!on_terminal) say(capture.activity);
    shows_progress_ = on_terminal;
  }

  bool shows_output_;
  bool at_line_start_ = true;
  bool shows_progress_ = false;
  double next_progress_us_ = now_us() + 3e6;
};

Json capture_json(const Capture& capture, const Review& review, const std::string& file) {
  Json json{{"file", file},
            {"verdict", grade_name(review.grade())},
            {"cause", text_json(review.cause())},
            {"findings", Json::array()},
            {"notes", review.notes},
            {"prints", capture.prints},
            {"exit_status", capture.exit_status ? Json(*capture.exit_status) : Json()},
            {"device", text_json(capture.device)},
            {"launch_count", std::llround(capture.launches)},
            {"launches", Json::array()},
            {"copies", Json::array()},
            {"buffers", Json::array()}};
  for (const Finding& finding : review.findings) json["findings"].push_back(finding_json(finding));
  for (const Occurrence& each : capture.occurrences) {
    const CapturedStep& step = capture.steps[each.step];
    Json entry{{"line", step.line != 0 ? Json(step.line) : Json()},
               {"file", text_json(step.file)},
               {"stream", step.stream},
               {"gpu_us", figure_json(each.gpu_us)}};
    if (step.kind == Kind::launch)
      entry.update(
          {{"kernel", step.name}, {"grid", shape_json(each.grid)}, {"block", shape_json(each.block)}});
    if (step.kind == Kind::copy) entry.update({{"what", step.name}, {"bytes", step.bytes}});
    if (step.kind == Kind::launch || step.kind == Kind::copy)
      json[step.kind == Kind::launch ? "launches" : "copies"].push_back(std::move(entry));
  }
  for (const CapturedBuffer& buffer : capture.buffers)
    json["buffers"].push_back({{"name", text_json(buffer.name)},
                               {"bytes", buffer.bytes},
                               {"type", buffer.type ? Json(type_name(*buffer.type)) : Json()}});
  return json;
}

void print_steps(const Capture& capture) {
  constexpr std::size_t most_rows = 40;
  std::size_t rows = 0;
  for (const CapturedStep& step : capture.steps) {
    if (step.kind < Kind::copy || step.kind == Kind::wait || ++rows > most_rows) continue;
    const std::string place =
        step.line != 0
            ? fmt::format("{}line {}", step.file.empty() ? "" : printable(step.file) + " ", step.line)
            : "";
    fmt::print("  {:<10}{}{}{}{}\n", place + " ", step_text(capture, step),
               step.stream > 0 ? fmt::format(", stream {}", step.stream) : "",
               step.repeats > 1 ? fmt::format(", {} times", grouped(step.repeats)) : "",
               step.gpu_us > 0 ? ": " + duration_text(step.gpu_us) + (step.repeats > 1 ? " each" : "") : "");
  }
  if (rows > most_rows) fmt::print("  and {} more, which --json lists\n", rows - most_rows);
}

void print_capture(const Capture& capture, const Review& review, const std::string& file) {
  if (!capture.steps.empty()) {
    fmt::print("\n{} {}, {}:\n", grouped(capture.launches), capture.launches == 1 ? "launch" : "launches",
               capture.device.empty() ? "on the interpreter" : "timed on " + printable(capture.device));
  }
  print_steps(capture);
  fmt::print("\n{}  {}\n", review.grade() == Grade::fail ? "FAIL" : grade_name(review.grade()),
             printable(file));
  print_findings(review);
}

void save_run(const Capture& capture, const KernelSource& source, const Services& services,
              const std::string& path) {
  const Picture picture = open_picture(Pattern::sample, std::nullopt);
  LabFile lab = lab_of(*make_plan({.picture = picture.image, .variant = "textbook"}, services), picture, {});
  lab.editor = {source.op, source.text};
  lab.run = capture;
  save_lab(lab, path);
}

}  // namespace

ExitStatus watch_command(const Arguments& args) {
  if (!args.output.empty()) check_lab_name(args.output);
  const KernelSource source = source_of(args.files);
  const Services services = make_services(args.job.backend);
  const bool on_gpu = uses_gpu(args.job.backend, services);
  const BuiltKernel built = services.compiler->build(source, on_gpu, {});
  Capture capture{.findings = built.findings};
  if (built.program) {
    Console console(!args.json);
    catch_interrupt();
    capture = built.program->run({args.program_arguments, absolute_path("."), args.job.backend != "cuda",
                                  on_gpu, !args.output.empty()},
                                 console.listener(), console.stop.get_token());
    console.end_line();
    if (!args.json && !capture.device.empty() && !console.shown.starts_with(capture.prints))
      fmt::print("\nThat was the interpreter's output. On {}, it prints:\n{}", printable(capture.device),
                 capture.prints);
  }
  const Review review = review_of(capture);
  if (!args.output.empty()) save_run(capture, source, services, args.output);
  if (args.json) {
    print_json(capture_json(capture, review, source.name));
  } else {
    print_capture(capture, review, source.name);
  }
  return status_of(review);
}

}  // namespace warpglass::cli
