#include "core/run/grading/grading.hpp"

#include <cmath>

#include "core/base/text.hpp"

namespace warpglass {
namespace {

Finding over_limit(const WorkLimit& limit, double count, const std::string& introduction) {
  constexpr std::array nouns{"reads of global memory",
                             "writes to global memory",
                             "atomics on global memory",
                             "accesses to shared memory",
                             "",
                             "bank conflicts",
                             "launches"};
  const char* side = limit.is_most ? "allows at most" : "asks for at least";
  const std::string text =
      limit.what == Count::sector_use
          ? fmt::format("it uses {} of the bytes in the sectors that it touches. The exercise {} {}.",
                        percent_text(count), side, percent_text(limit.bound))
          : fmt::format("the number of {} is {}. The exercise {} {}.",
                        nouns[static_cast<std::size_t>(limit.what)],
                        grouped(limit.is_most ? std::ceil(count) : std::floor(count)), side,
                        grouped(limit.is_most ? std::floor(limit.bound) : std::ceil(limit.bound)));
  return {.kind = FindingKind::over_limit,
          .message = introduction + text + (limit.hint.empty() ? "" : " " + limit.hint),
          .topic = names_of(limit.what)[static_cast<std::size_t>(limit.what)]};
}

void check_work_limits(const ExerciseCase& asked, std::size_t number, CaseReview& tried) {
  const std::string introduction = fmt::format("In case {} ({}), ", number, asked.values_text());
  const Diagnosis& diagnosis = tried.diagnosis;
  for (const WorkLimit& limit : asked.limits) {
    const double count =
        diagnosis.counts.empty() ? 0 : diagnosis.counts[static_cast<std::size_t>(limit.what)];
    const bool is_whole = !diagnosis.counts.empty() && !diagnosis.sampled && !diagnosis.cut_short;
    // The count of a sample can only grow.
    const bool is_certain =
        is_whole || (limit.is_most && limit.what != Count::sector_use && count > limit.bound);
    if (!is_certain) {
      tried.review.complete = false;
      tried.review.findings.push_back(
          {FindingKind::unchecked,
           introduction + "not all of its work could be counted, so a limit is unchecked."});
    } else if (limit.is_most ? count > limit.bound : count < limit.bound) {
      tried.review.findings.push_back(over_limit(limit, count, introduction));
    }
  }
}

}  // namespace

Grading grade_submission(const BuiltKernel& built, const Exercise& exercise, bool on_gpu,
                         const Services& services, const Progress& progress) {
  Grading grading{{.findings = built.findings, .complete = built.kernel != nullptr, .notes = built.notes}};
  Review& all = grading.review;
  grading.cases.resize(exercise.cases.size(), {.grade = all.grade(), .findings = built.findings});
  for (std::size_t i = 0; built.kernel && i < exercise.cases.size(); ++i) {
    progress.report(static_cast<double>(i), static_cast<double>(exercise.cases.size()));
    GradedCase& graded = grading.cases[i];
    // A loop that never ends would cost its whole time limit in every case.
    if (i > 0 &&
        std::ranges::count(grading.cases[i - 1].findings, FindingKind::timeout, &Finding::kind) != 0) {
      graded = {
          .grade = Grade::fail,
          .findings = {{FindingKind::timeout, "It was not run, because the case before took too long."}}};
      continue;
    }
    CaseReview tried =
        review_case(built, on_gpu && built.kernel->variant().runs_on("cuda") ? "cuda" : "emulator", i + 1,
                    services, progress.stop);
    // The work of a faulty run says nothing.
    if (tried.review.grade() == Grade::pass) check_work_limits(exercise.cases[i], i + 1, tried);
    std::ranges::stable_sort(tried.review.findings, {}, &Finding::kind);
    graded = {tried.review.grade(), tried.review.findings, tried.diagnosis.counts};
    if (tried.result && tried.result->outputs) {
      graded.outputs = tried.result->outputs;
      graded.poison = tried.result->poison;
      graded.first_wrong = first_wrong_cell(exercise, i, graded.outputs);
    }
    if (graded.grade == Grade::pass) grading.score += exercise.cases[i].points;
    all.complete = all.complete && tried.review.complete;
    if (all.prints.empty()) all.prints = tried.review.prints;
    for (const Finding& finding : graded.findings) {
      const auto is_same = [&](const Finding& other) {
        return other.kind == finding.kind && other.line == finding.line && other.topic == finding.topic;
      };
      if (std::ranges::none_of(all.findings, is_same)) all.findings.push_back(finding);
    }
  }
  std::ranges::stable_sort(all.findings, {}, &Finding::kind);
  return grading;
}

}  // namespace warpglass
