#include "core/user/review.hpp"

#include <algorithm>

#include "core/pictures/patterns.hpp"
#include "core/text.hpp"

namespace warpglass {
namespace {

// No multiple of any block, then the same turned, then a square, a large one, and the least.
constexpr std::array<Size, 5> usual_sizes{{{557, 313}, {313, 557}, {512, 512}, {1920, 1080}, {1, 1}}};
constexpr Size timed_size = usual_sizes[3];

bool differs(Pixel a, Pixel b, int tolerance) {
  return std::abs(a.r - b.r) > tolerance || std::abs(a.g - b.g) > tolerance ||
         std::abs(a.b - b.b) > tolerance;
}

Marks marks_where(const Image& image, const auto& is_marked) {
  std::vector<PixelAt> pixels;
  for (int y = 0; y < image.size().height; ++y) {
    for (int x = 0; x < image.size().width; ++x) {
      if (is_marked(image.row(y)[x], PixelAt{x, y})) pixels.push_back({x, y});
    }
  }
  return marks_of(std::move(pixels));
}

// The course's pictures are opaque. Any other kernel has to keep alpha, so there it varies too.
Image test_picture(Size size, bool with_alpha) {
  Image noise = render_pattern(Pattern::noise, size);
  if (!with_alpha) return noise;
  Canvas canvas(size);
  std::ranges::transform(noise.pixels(), canvas.data(), [](Pixel p) {
    return Pixel{p.r, p.g, p.b, static_cast<std::uint8_t>(p.r * 7 + p.g * 3 + p.b + 100)};
  });
  return Image(std::move(canvas));
}

class Reviewer {
 public:
  Reviewer(Job job, const Backends& backends, std::stop_token stop)
      : job_(std::move(job)), runner_(backends), stop_(std::move(stop)) {}

  Review report;

  // Returns whether another size is worth trying.
  bool try_size(Size size) {
    report.sizes.push_back(size);
    job_.picture = test_picture(size, !job_.kernel->variant().own_launch);
    PlanPtr plan = make_plan(job_, runner_.backends());
    Diagnosis diagnosis;
    std::optional<Failure> failure = plan->refusal;
    if (!failure && job_.kernel->variant().runs_on("emulator"))
      failure = attempt([&] { diagnosis = job_.kernel->diagnose(*plan, stop_); });
    for (const Finding& finding : diagnosis.findings) add(finding);
    if (diagnosis.sampled)
      note(at_size(size) + "only some of the blocks were watched; every pixel was still compared.");
    if (!failure && diagnosis.obstacle(false) == nullptr) {
      if (diagnosis.obstacle(plan->on_gpu()) != nullptr) plan = on_emulator();
      failure = run(plan, diagnosis);
    }
    if (failure) add_failure(*failure, size, diagnosis);
    return std::ranges::find(report.findings, FindingKind::timeout, &Finding::kind) == report.findings.end();
  }

 private:
  [[nodiscard]] PlanPtr on_emulator() const {
    Job job = job_;
    job.backend = "emulator";
    return make_plan(job, runner_.backends());
  }

  std::optional<Failure> run(PlanPtr plan, const Diagnosis& diagnosis) {
    Result result = runner_.check(plan, stop_);
    if (result.failure && result.failure->cause() == Cause::too_slow && plan->on_gpu() &&
        plan->variant->runs_on("emulator")) {
      note(at_size(plan->input.size()) +
           "it is too slow for a GPU that drives a display, so the emulator gave the result.");
      plan = on_emulator();
      result = runner_.check(plan, stop_);
    }
    if (report.prints.empty()) report.prints = result.prints;
    if (result.failure) return result.failure;
    judge(result, diagnosis);
    if (plan->input.size() != timed_size || !report.passes()) return std::nullopt;
    report.device = plan->backend->info().device;
    report.method = method_for(*plan, Method::warm);
    return attempt(
        [&] { report.kernel_us = median(plan->backend->time(*plan, Method::warm, {1, 15, 50'000}, stop_)); });
  }

  void judge(const Result& result, const Diagnosis& diagnosis) {
    const Verdict& verdict = result.verdict;
    const Size size = result.plan->input.size();
    const Operation& operation = *result.plan->operation;
    if (verdict.correct() && verdict.inexact != 0 && !std::exchange(explained_rounding_, true)) {
      note(fmt::format(
          "{}{} off by {}, which is allowed. {}", at_size(size),
          counted(static_cast<double>(verdict.inexact), "pixel") + (verdict.inexact == 1 ? " is" : " are"),
          verdict.max_error, operation.tolerance_reason));
    }
    if (result.passes.empty())
      add({FindingKind::invalid_launch,
           at_size(size) + "no kernel is launched. Host code cannot work on the device's memory itself.",
           0,
           0,
           {},
           {},
           size});
    if (verdict.stray_writes != 0 && !has(FindingKind::out_of_bounds)) {
      add({FindingKind::out_of_bounds,
           at_size(size) + "the kernel writes outside the output. Is the bounds check missing?",
           0,
           static_cast<double>(verdict.stray_writes),
           {},
           {},
           size});
    }
    if (!operation.yields_picture()) {
      if (verdict.wrong + verdict.unwritten != 0)
        add({FindingKind::wrong_value,
             at_size(size) + "the result is wrong. " + verdict_text(verdict, operation),
             0,
             1,
             {},
             {},
             size});
      return;
    }
    if (verdict.unwritten != 0 && !has(FindingKind::unwritten)) add(unwritten(result, diagnosis));
    if (verdict.wrong != 0 && !has(FindingKind::wrong_value)) add(wrong_values(result, diagnosis));
  }

  static Finding unwritten(const Result& result, const Diagnosis& diagnosis) {
    const Verdict& verdict = result.verdict;
    const auto count = static_cast<double>(verdict.unwritten);
    const auto first =
        std::ranges::find(result.output.pixels(), result.poison) - result.output.pixels().begin();
    const int width = result.output.size().width;
    Finding finding{FindingKind::unwritten, "",
                    diagnosis.launch_line != 0 ? diagnosis.launch_line : diagnosis.write_line, count};
    finding.size = result.plan->input.size();
    finding.marks =
        marks_where(result.output, [&](Pixel pixel, PixelAt /*at*/) { return pixel == result.poison; });
    const char* hint = "Is the grid rounded up? Are x and y, or the width and the height, swapped anywhere?";
    if (verdict.unwritten == verdict.pixels) hint = "Does any thread reach a write to the output?";
    finding.message = fmt::format("{}{} never written, starting at ({}, {}). {}", at_size(finding.size),
                                  counted(count, "pixel") + (count == 1 ? " is" : " are"), first % width,
                                  first / width, hint);
    return finding;
  }

  Finding wrong_values(const Result& result, const Diagnosis& diagnosis) {
    const Plan& plan = *result.plan;
    const Mismatch& first = *result.verdict.first_wrong;
    const int tolerance = plan.operation->tolerance;
    Finding finding{FindingKind::wrong_value, "", diagnosis.write_line,
                    static_cast<double>(result.verdict.wrong)};
    finding.size = plan.input.size();
    const Image reference = runner_.reference();
    bool colours_right = true;
    finding.marks = marks_where(result.output, [&](Pixel got, PixelAt at) {
      const Pixel expected = reference.row(at.y)[at.x];
      if (got == result.poison) return false;
      colours_right = colours_right && !differs(got, expected, tolerance);
      return differs(got, expected, tolerance) || std::abs(got.a - expected.a) > tolerance;
    });
    if (plan.variant->runs_on("emulator"))
      attempt([&] { blame(finding, plan.examiner->inspect(plan, {first.x, first.y}, {stop_})); });
    std::string hint = "Check the formula, and the index that it reads.";
    if (has(FindingKind::race) || has(FindingKind::out_of_bounds)) hint = "Mend the other findings first.";
    if (matches_swapped(result)) hint = "Red and blue are swapped: a pixel's x is red, and its z is blue.";
    if (colours_right) hint = "Only alpha is wrong: it is the pixel's w.";
    const auto text = [](Pixel p) { return fmt::format("({}, {}, {}, {})", p.r, p.g, p.b, p.a); };
    finding.message = fmt::format(
        "{}{} wrong, by up to {}{}. Pixel ({}, {}) is {}, not {}. {}", at_size(finding.size),
        counted(finding.count, "pixel") + (finding.count == 1 ? " is" : " are"), result.verdict.max_error,
        on_line(finding.line), first.x, first.y, text(first.got), text(first.expected), hint);
    return finding;
  }

  static void blame(Finding& finding, const Inspection& writer) {
    if (!writer.found) return;
    finding.block_index = writer.block_index;
    finding.thread_index = writer.thread_index;
    for (const Request& request : writer.requests) {
      if (request.space == Space::output && request.use != Use::read &&
          request.offsets[writer.lane] != Request::idle)
        finding.line = request.line;
    }
  }

  bool matches_swapped(const Result& result) {
    Canvas swapped(job_.picture.size());
    std::ranges::transform(job_.picture.pixels(), swapped.data(),
                           [](Pixel p) { return Pixel{p.b, p.g, p.r, p.a}; });
    Runner other(runner_.backends());
    other.prepare_reference(
        make_plan({Image(std::move(swapped)), job_.op, "plain", "cpu", job_.settings}, other.backends()),
        stop_);
    return std::ranges::equal(
        result.output.pixels(), other.reference().pixels(), [&](Pixel got, Pixel expected) {
          return got == result.poison || !differs(got, expected, result.plan->operation->tolerance);
        });
  }

  void add_failure(const Failure& failure, Size size, const Diagnosis& diagnosis) {
    if (failure.cause() == Cause::cancelled || failure.cause() == Cause::unavailable) throw Failure(failure);
    FindingKind kind = failure.cause() == Cause::too_slow ? FindingKind::timeout : FindingKind::crash;
    if (failure.cause() == Cause::invalid_launch) kind = FindingKind::invalid_launch;
    add({kind,
         at_size(size) + "the run fails. " + failure.message(),
         kind == FindingKind::invalid_launch ? diagnosis.launch_line : failure.line(),
         0,
         {},
         {},
         size});
  }

  [[nodiscard]] bool has(FindingKind kind) const {
    return std::ranges::find(report.findings, kind, &Finding::kind) != report.findings.end();
  }

  void add(const Finding& finding) {
    const bool known = std::ranges::any_of(report.findings, [&](const Finding& other) {
      return other.kind == finding.kind && other.line == finding.line && other.topic == finding.topic;
    });
    if (!known) report.findings.push_back(finding);
  }

  void note(std::string text) { report.notes.push_back(std::move(text)); }

  Job job_;
  Runner runner_;
  std::stop_token stop_;
  bool explained_rounding_ = false;
};

}  // namespace

Review review(const BuiltKernel& built, Job job, std::optional<Size> extra_size, const Backends& backends,
              const Progress& progress) {
  if (!built.kernel) return {built.findings};
  job.kernel = built.kernel;
  job.op = built.kernel->variant().op;
  job.variant = users_variant;
  job.transfer = Transfer::pinned;
  std::vector<Size> sizes(usual_sizes.begin(), usual_sizes.end());
  if (extra_size) {
    std::erase(sizes, *extra_size);
    sizes.insert(sizes.begin(), *extra_size);
  }
  Reviewer reviewer(std::move(job), backends, progress.stop);
  reviewer.report.findings = built.findings;
  for (std::size_t i = 0; i < sizes.size() && reviewer.try_size(sizes[i]); ++i)
    progress.report(static_cast<double>(i + 1), static_cast<double>(sizes.size()));
  Review report = std::move(reviewer.report);
  if (!report.passes()) report.kernel_us = 0;
  std::ranges::stable_sort(report.findings, {}, &Finding::kind);
  return report;
}

}  // namespace warpglass
