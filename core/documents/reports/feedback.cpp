#include "core/documents/reports/feedback.hpp"

#include <nlohmann/json.hpp>

#include "core/base/text.hpp"
#include "core/documents/reports/html.hpp"

namespace warpglass {
namespace {

std::string case_title(const Exercise& exercise, std::size_t index) {
  const std::string values = exercise.cases[index].values_text();
  return fmt::format("Case {}{}", index + 1, values.empty() ? "" : ": " + values);
}

std::string score_text(const Exercise& exercise, const Grading& grading) {
  const bool is_final = std::ranges::count(grading.cases, Grade::unchecked, &GradedCase::grade) == 0;
  return fmt::format("{:g} of {:g} points.{}", grading.score, exercise.points(),
                     is_final ? "" : " Some cases could not be checked here, so this score is not final.");
}

}  // namespace

std::string feedback_page(const Exercise& exercise, const Grading& grading, const std::string& file,
                          std::string_view source) {
  const char* look = grading.review.grade() == Grade::pass ? "good" : "bad";
  std::string html =
      page_start(exercise.title) +
      fmt::format("<p class=\"muted\">{}. Warpglass " WARPGLASS_VERSION
                  ", {}.</p>\n<p>{}</p>\n<p class=\"verdict\"><strong class=\"{}\">{}</strong></p>\n",
                  escaped(file), today(), escaped(exercise.task), look, score_text(exercise, grading));
  for (const Finding& finding : grading.review.findings) html += finding_html(finding);
  for (const std::string& note : grading.review.notes)
    html += fmt::format("<p class=\"muted\">{}</p>\n", escaped(note));
  html += "<h2>Cases</h2>\n<table>\n";
  for (std::size_t i = 0; i < exercise.cases.size(); ++i) {
    const GradedCase& graded = grading.cases[i];
    const bool passes = graded.grade == Grade::pass;
    html +=
        fmt::format("<tr><th>{}<td>{:g} of {:g}<td class=\"{}\">{}\n", escaped(case_title(exercise, i)),
                    passes ? exercise.cases[i].points : 0, exercise.cases[i].points, passes ? "good" : "bad",
                    graded.grade == Grade::fail && !graded.findings.empty() ? graded.findings[0].kind_name()
                                                                            : grade_name(graded.grade));
  }
  return html + "</table>\n" + (source.empty() ? "" : listing_html(source));
}

std::string gradescope_results(const Exercise& exercise, const Grading& grading) {
  nlohmann::json results{{"score", grading.score},
                         {"output", score_text(exercise, grading)},
                         {"output_format", "text"},
                         {"test_output_format", "text"}};
  for (std::size_t i = 0; i < exercise.cases.size(); ++i) {
    const bool passes = grading.cases[i].grade == Grade::pass;
    std::vector<std::string> messages;
    for (const Finding& finding : grading.cases[i].findings)
      messages.push_back(fmt::format("{}: {}", finding.kind_name(), finding.message));
    results["tests"].push_back({{"name", case_title(exercise, i)},
                                {"score", passes ? exercise.cases[i].points : 0},
                                {"max_score", exercise.cases[i].points},
                                {"status", passes ? "passed" : "failed"},
                                {"output", joined(messages, "\n")}});
  }
  return results.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace warpglass
