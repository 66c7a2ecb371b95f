#include "core/run/grading/program_review.hpp"

#include <algorithm>
#include <deque>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

bool prints_times(std::string_view code) {
  return std::ranges::any_of(
      words_of("cudaEventElapsedTime chrono gettimeofday clock_gettime clock clock64 omp_get_wtime"),
      [&](std::string_view word) { return find_word(code, word) != nowhere; });
}

std::string difference_of(std::string_view interpreted, std::string_view real) {
  const auto at =
      static_cast<std::size_t>(std::ranges::mismatch(interpreted, real).in1 - interpreted.begin());
  const std::size_t start = interpreted.substr(0, at).rfind('\n') + 1;
  const auto line_of = [&](std::string_view text) {
    return printable(text.substr(start, std::min<std::size_t>(text.find('\n', start) - start, 120)));
  };
  return fmt::format(
      R"(The GPU's output differs from the interpreter's, first in its line {}: "{}" against "{}". Times and device names always differ; other values may show a race.)",
      line_at(interpreted, at), line_of(real), line_of(interpreted));
}

// A library may choose other kernels on another device, so the calls of each line are matched by themselves.
void take_times(Capture& capture, const Capture& on_gpu) {
  const auto call_of = [](const CapturedStep& step) { return std::tuple(step.kind, step.line, step.file); };
  std::map<decltype(call_of({})), std::deque<float>> times;
  for (const Occurrence& each : on_gpu.occurrences)
    times[call_of(on_gpu.steps[each.step])].push_back(each.gpu_us);
  std::vector<double> timed(capture.steps.size());
  for (Occurrence& each : capture.occurrences) {
    CapturedStep& step = capture.steps[each.step];
    std::deque<float>& waiting = times[call_of(step)];
    if (waiting.empty()) continue;
    each.gpu_us = waiting.front();
    waiting.pop_front();
    step.gpu_us += (each.gpu_us - step.gpu_us) / ++timed[each.step];
  }
}

}  // namespace

bool is_safe_for_gpu(const Capture& interpreted) {
  return std::ranges::none_of(interpreted.findings, [](const Finding& finding) {
    return finding.kind == FindingKind::timeout || finding.kind == FindingKind::divergent_barrier ||
           finding.kind == FindingKind::crash || finding.kind == FindingKind::use_after_free;
  });
}

void add_gpu_run(Capture& capture, const Capture& on_gpu) {
  for (const Finding& finding : on_gpu.findings) {
    if (std::ranges::count(capture.findings, finding.message, &Finding::message) != 0) continue;
    if (finding.fails())
      capture.findings.insert(std::ranges::partition_point(capture.findings, &Finding::fails), finding);
    if (!finding.fails()) capture.notes.push_back("It has not run to its end on the GPU. " + finding.message);
  }
  if (!on_gpu.exit_status) return;
  if (capture.complete && capture.prints != on_gpu.prints)
    capture.notes.push_back(difference_of(capture.prints, on_gpu.prints));
  if (capture.complete && capture.exit_status != on_gpu.exit_status)
    capture.notes.push_back(fmt::format("It ends with status {} on the interpreter, and {} on the GPU.",
                                        capture.exit_status.value_or(0), *on_gpu.exit_status));
  take_times(capture, on_gpu);
  capture.prints = on_gpu.prints;
  capture.exit_status = on_gpu.exit_status;
  capture.device = on_gpu.device;
}

void conclude(Capture& capture, std::string_view source) {
  const std::string code = code_only(source);
  const std::string said = printable(last_line(capture.errors).substr(0, 300));
  for (Finding& finding : capture.findings) {
    if (finding.kind == FindingKind::crash && finding.message.starts_with("It aborts") && !said.empty())
      finding.message += " It printed: " + said;
  }
  if (const int status = capture.exit_status.value_or(0); status != 0) {
    capture.notes.push_back(fmt::format(
        "It ends with status {}, which usually means that the program itself has found something wrong.",
        status));
    if (capture.launches == 0 && find_word(code, "__global__") != nowhere) {
      capture.complete = false;
      capture.findings.push_back(
          {FindingKind::unchecked,
           fmt::format(
               "It ends with status {} before it launches any kernel. Does it need arguments, or a file?",
               status)});
    }
  }
  if (!capture.device.empty() || capture.prints.empty()) return;
  if (prints_times(code))
    capture.notes.emplace_back("It ran on the interpreter, so any times that it prints are not a GPU's.");
  if (code.find("curandGenerate") != nowhere)
    capture.notes.emplace_back(
        "Its random numbers have the right distribution, but they are not those that cuRAND gives for the seed.");
}

Review review_of(const Capture& capture) {
  return {.findings = capture.findings,
          .complete = capture.complete,
          .notes = capture.notes,
          .prints = capture.prints.substr(0, most_printed_bytes)};
}

}  // namespace warpglass
