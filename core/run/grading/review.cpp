#include "core/run/grading/review.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/run/grading/cells.hpp"
#include "core/run/grading/output_findings.hpp"
#include "core/run/grading/test_pictures.hpp"

namespace warpglass {
namespace {

using Content = TestPicture::Content;

constexpr Size uneven_size{557, 313};  // no multiple of any block
constexpr Size timed_size{1920, 1080};
constexpr Size least_size{1, 1};
constexpr Size trial_size{157, 93};  // for other values of the settings

std::vector<TestPicture> pictures_to_try(const Operation& operation, std::optional<Size> extra_size) {
  if (operation.seeded_by_picture)
    return {{Content::noise, extra_size.value_or(trial_size)},
            {Content::noise, {45, 70}},
            {Content::noise, least_size}};
  if (!operation.takes_picture()) return {{Content::noise, least_size}};
  std::vector<TestPicture> pictures;
  if (extra_size) pictures.push_back({Content::noise, *extra_size});
  for (const Size size : {uneven_size, Size{313, 557}, Size{512, 512}, timed_size, least_size}) {
    if (size != extra_size) pictures.push_back({Content::noise, size});
  }
  if (!operation.reads_input) return pictures;
  // Noise has hardly any equal neighbours, small differences or extreme values.
  const auto before_least = pictures.back().size == least_size ? pictures.end() - 1 : pictures.end();
  pictures.insert(
      before_least,
      {{Content::black, uneven_size}, {Content::white, uneven_size}, {Content::smooth, uneven_size}});
  return pictures;
}

std::vector<Values> trials_for(const Variant& variant, const RunRequest& job, const Settings& fixed) {
  std::vector<Values> trials;
  for (const auto& trial : variant.trial_settings) trials.push_back({trial});
  const Operation& operation = find_operation(job.op);
  if (operation.takes_arrays()) {
    trials.clear();
    for (const Settings& trial : job.arrays.empty() ? operation.trials : std::vector<Settings>{}) {
      if (trial.size() == 1 || !variant.takes_only_squares) trials.emplace_back(trial.begin(), trial.end());
    }
  }
  std::erase_if(trials, [&](const Values& trial) {
    return std::ranges::any_of(trial, [&](const auto& setting) { return fixed.contains(setting.first); });
  });
  return trials;
}

class Reviewer {
 public:
  Reviewer(RunRequest job, const Services& services, std::stop_token stop)
      : job_(std::move(job)), runner_(services), stop_(std::move(stop)) {}

  Review report;
  // Of the last try.
  Diagnosis diagnosed;
  std::optional<Result> computed;

  // Returns whether another picture is worth trying.
  bool try_picture(const TestPicture& picture, const Values& changes = {}) {
    picture_ = picture;
    job_.picture = picture.render(!job_.kernel->variant().own_launch);
    RunRequest job = job_;
    for (const auto& [name, value] : changes) job.settings[name] = value;
    PlanPtr plan = make_plan(job, runner_.services());
    introduce(*plan, changes);
    Diagnosis& diagnosis = diagnosed = {};
    std::optional<Failure> failure = plan->refusal;
    if (!failure && job_.kernel->variant().runs_on("emulator"))
      failure = attempt([&] { diagnosis = job_.kernel->diagnose(*plan, stop_); });
    if (diagnosis.cut_short) diagnosis.findings.back().message += what_a_gap_leaves(plan->on_gpu());
    for (const Finding& finding : diagnosis.findings) add(finding);
    if (diagnosis.cut_short && !plan->on_gpu()) return false;
    if (diagnosis.sampled && picture.content == Content::noise && changes.empty())
      note("only some of the blocks were watched; every pixel was still compared.");
    if (!failure && diagnosis.obstacle(false) == nullptr) {
      if (diagnosis.obstacle(plan->on_gpu()) != nullptr) plan = on_emulator(*plan);
      failure = run(plan, diagnosis);
    }
    if (failure && !add_failure(*failure, diagnosis)) return false;
    if (!changes.empty() || !plan->operation->takes_picture()) return !has(FindingKind::timeout);
    if (picture.content == Content::noise) report.sizes.push_back(picture.size);
    if (std::ranges::find(report.pictures, picture.name()) == report.pictures.end())
      report.pictures.emplace_back(picture.name());
    return !has(FindingKind::timeout);
  }

 private:
  void introduce(const Plan& plan, const Values& changes) {
    size_ = plan.size;
    introduction_ = picture_.introduction();
    if (const auto& exercise = plan.operation->exercise) {
      const std::string values = exercise->case_for(*plan.values).values_text();
      introduction_ = fmt::format("In case {}{}, ", plan.values->at(case_setting),
                                  values.empty() ? "" : " (" + values + ")");
      return;
    }
    if (!plan.operation->takes_picture()) {
      std::vector<std::string> settings;
      settings.reserve(plan.settings.size());
      for (const auto& [name, value] : plan.settings)
        settings.push_back(fmt::format("{} = {}", name, grouped(value)));
      introduction_ = fmt::format("With {}{}, ", joined(settings),
                                  plan.operation->uses_picture() ? " at " + size_text(size_) : "");
      return;
    }
    for (const auto& [name, value] : changes)
      introduction_.insert(introduction_.size() - 2, fmt::format(" with {} = {}", name, value));
  }

  [[nodiscard]] PlanPtr on_emulator(const Plan& plan) const {
    RunRequest job = plan.job;
    job.backend = "emulator";
    return make_plan(job, runner_.services());
  }

  std::optional<Failure> run(PlanPtr plan, const Diagnosis& diagnosis) {
    Result result = runner_.check(plan, stop_);
    if (result.failure && result.failure->cause() == Cause::too_slow && plan->on_gpu() &&
        plan->variant->runs_on("emulator")) {
      note("it is too slow for a GPU that drives a display, so the emulator gave the result.");
      plan = on_emulator(*plan);
      result = runner_.check(plan, stop_);
    }
    if (report.prints.empty()) report.prints = result.prints;
    if (result.failure) return result.failure;
    judge(result, diagnosis);
    if (plan->operation->exercise) {
      computed = result;
      return std::nullopt;
    }
    const bool is_timed = plan->operation->takes_arrays() ? report.device.empty() : plan->size == timed_size;
    if (!is_timed || report.grade() == Grade::fail) return std::nullopt;
    report.device = plan->backend->info().device;
    report.method = method_for(*plan, Method::warm);
    return attempt(
        [&] { report.kernel_us = median(plan->backend->time(*plan, Method::warm, {1, 15, 50'000}, stop_)); });
  }

  void judge(const Result& result, const Diagnosis& diagnosis) {
    const Verdict& verdict = result.verdict;
    const Operation& operation = *result.plan->operation;
    if (verdict.correct() && verdict.inexact != 0 && operation.yields_picture() &&
        !std::exchange(explained_rounding_, true)) {
      note(fmt::format("{} {} off by {}, which is allowed. {}",
                       counted(static_cast<double>(verdict.inexact), "pixel"),
                       verdict.inexact == 1 ? "is" : "are", verdict.max_error, operation.comparison.reason));
    }
    if (result.launches().empty() && result.plan->variant->takes_launch())
      add(FindingKind::invalid_launch,
          "no kernel is launched. Only a kernel can work on the device's memory.");
    if (verdict.stray_writes != 0 && !has(FindingKind::out_of_bounds))
      add(FindingKind::out_of_bounds,
          "the kernel writes outside the output. Check the index and the bounds check.", 0,
          static_cast<double>(verdict.stray_writes));
    if (!operation.yields_picture() || operation.exercise) {
      if (verdict.wrong + verdict.unwritten != 0)
        add(operation.exercise && verdict.wrong == 0 ? FindingKind::unwritten : FindingKind::wrong_value,
            operation.exercise ? wrong_cells_text(result)
                               : "the result is wrong. " + verdict_text(verdict, operation),
            0, 1);
      return;
    }
    if (verdict.unwritten != 0 && !has(FindingKind::unwritten)) add(unwritten_pixels(result, diagnosis));
    if (verdict.wrong != 0 && !has(FindingKind::wrong_value))
      add(wrong_pixels(result, picture_.content, runner_.reference().picture(), diagnosis, report.findings,
                       runner_.services(), stop_));
  }

  // Returns whether it is the kernel's fault.
  bool add_failure(const Failure& failure, const Diagnosis& diagnosis) {
    switch (failure.cause()) {
      case Cause::cancelled: throw Failure(failure);
      case Cause::unavailable:
      case Cause::out_of_memory:
        report.findings.push_back(
            {FindingKind::unchecked, introduction_ + "this computer could not run it. " + failure.message()});
        return false;
      case Cause::invalid_launch:
        add(FindingKind::invalid_launch, "the run fails. " + failure.message(), diagnosis.launch_line);
        return true;
      default:
        add(failure.cause() == Cause::too_slow ? FindingKind::timeout : FindingKind::crash,
            "the run fails. " + failure.message(), failure.line());
        return true;
    }
  }

  [[nodiscard]] bool has(FindingKind kind) const {
    return std::ranges::find(report.findings, kind, &Finding::kind) != report.findings.end();
  }

  void add(FindingKind kind, const std::string& text, int line = 0, double count = 0) {
    add({kind, at_size(size_) + text, line, count, {}, {}, size_});
  }

  void add(Finding finding) {
    const bool known = std::ranges::any_of(report.findings, [&](const Finding& other) {
      return other.kind == finding.kind && other.line == finding.line && other.topic == finding.topic;
    });
    if (known) return;
    // The checkers know only the picture's size, so its name is added here.
    if (const std::string size = at_size(size_); finding.message.starts_with(size))
      finding.message.replace(0, size.size(), introduction_);
    finding.picture = picture_.name();
    report.findings.push_back(std::move(finding));
  }

  void note(const std::string& text) { report.notes.push_back(introduction_ + text); }

  RunRequest job_;
  Runner runner_;
  std::stop_token stop_;
  TestPicture picture_{};
  Size size_{};
  std::string introduction_;
  bool explained_rounding_ = false;
};

}  // namespace

const char* grade_name(Grade grade) {
  return std::array{"pass", "fail", "unchecked"}[static_cast<std::size_t>(grade)];
}

Grade Review::grade() const {
  if (std::ranges::any_of(findings, &Finding::fails)) return Grade::fail;
  return complete ? Grade::pass : Grade::unchecked;
}

std::string Review::cause() const {
  std::vector<std::string> causes;
  for (const Finding& finding : findings) {
    if (finding.kind == FindingKind::unchecked) causes.push_back(finding.message);
  }
  return grade() == Grade::unchecked ? joined(causes, " ") : "";
}

BuiltKernel require_operation(BuiltKernel built, std::string_view op) {
  if (built.form != "course" || op == "gray") return built;
  return {
      nullptr,
      {{FindingKind::compile_error,
        fmt::format(
            "This file solves another problem: your_rgba_to_greyscale computes gray, and {} was asked for.",
            op)}},
      built.form};
}

CaseReview review_case(const BuiltKernel& built, const std::string& backend, std::size_t number,
                       const Services& services, const std::stop_token& stop) {
  Reviewer reviewer({.op = std::string(exercise_name),
                     .variant = std::string(users_variant),
                     .backend = backend,
                     .settings = {{case_setting, static_cast<double>(number)}},
                     .kernel = built.kernel},
                    services, stop);
  const bool goes_on = reviewer.try_picture({Content::noise, least_size});
  reviewer.report.complete = goes_on;
  return {std::move(reviewer.report), std::move(reviewer.diagnosed), std::move(reviewer.computed)};
}

Review review(const BuiltKernel& built, RunRequest job, std::optional<Size> extra_size, const Settings& fixed,
              const Services& services, const Progress& progress) {
  if (!built.kernel) return {built.findings};
  job.kernel = built.kernel;
  job.op = built.kernel->variant().op;
  job.variant = users_variant;
  job.transfer = Transfer::pinned;
  const std::vector<TestPicture> pictures = pictures_to_try(find_operation(job.op), extra_size);
  const std::vector<Values> trials = trials_for(built.kernel->variant(), job, fixed);
  Reviewer reviewer(std::move(job), services, progress.stop);
  reviewer.report.findings = built.findings;
  reviewer.report.notes = built.notes;
  reviewer.report.binding = built.binding;
  const std::size_t all = pictures.size() + trials.size();
  const auto try_next = [&](std::size_t i) {
    return i < pictures.size()
               ? reviewer.try_picture(pictures[i])
               : reviewer.try_picture({Content::noise, trial_size}, trials[i - pictures.size()]);
  };
  std::size_t tried = 0;
  while (tried < all && try_next(tried))
    progress.report(static_cast<double>(++tried), static_cast<double>(all));
  Review report = std::move(reviewer.report);
  report.complete = tried == all;
  if (report.grade() != Grade::pass) report.kernel_us = 0;
  // A fault that only a single pixel shows is seldom the one to mend first.
  std::ranges::stable_sort(report.findings, {}, [](const Finding& finding) {
    return std::tuple(!finding.fails(), finding.size == least_size, finding.kind);
  });
  return report;
}

}  // namespace warpglass
