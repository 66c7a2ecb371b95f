#include "app/cli/check_report.hpp"

#include <ranges>

#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "core/base/text.hpp"

namespace warpglass::cli {
namespace {

void add_grading(Json& json, const Exercise& exercise, const Grading& grading) {
  json["score"] = grading.score;
  json["max_score"] = exercise.points();
  for (std::size_t i = 0; i < exercise.cases.size(); ++i) {
    const GradedCase& graded = grading.cases[i];
    Json counts;
    for (std::size_t what = 0; what < graded.counts.size(); ++what)
      counts[names_of(Count{})[what]] = graded.counts[what];
    json["cases"].push_back({{"values", exercise.cases[i].values},
                             {"points", exercise.cases[i].points},
                             {"earned", graded.grade == Grade::pass ? exercise.cases[i].points : 0},
                             {"verdict", grade_name(graded.grade)},
                             {"counts", counts}});
  }
}

void print_json_line(const Checked& checked) {
  const Review& review = checked.review;
  Json json{{"file", checked.file},
            {"verdict", grade_name(review.grade())},
            {"cause", text_json(review.cause())},
            {"findings", Json::array()},
            {"form", text_json(checked.form)},
            {"binding", text_json(review.binding)},
            {"sizes", Json::array()},
            {"pictures", review.pictures},
            {"notes", review.notes},
            {"prints", text_json(review.prints)}};
  for (const Finding& finding : review.findings) json["findings"].push_back(finding_json(finding));
  for (const Size size : review.sizes) json["sizes"].push_back({size.width, size.height});
  json["device"] = review.kernel_us > 0 ? Json(review.device) : Json();
  json["method"] = review.kernel_us > 0 ? Json(method_name(review.method)) : Json();
  json["kernel_us"] = figure_json(review.kernel_us);
  if (checked.exercise) add_grading(json, *checked.exercise, checked.grading);
  fmt::print("{}\n", json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void print_csv_row(const Checked& checked) {
  const Review& review = checked.review;
  std::array<std::vector<std::string>, 2> kinds;
  std::vector<std::string> messages;
  for (const Finding& finding : review.findings) {
    auto& list = kinds[finding.fails() ? 0 : 1];
    if (std::ranges::find(list, finding.kind_name()) == list.end()) list.emplace_back(finding.kind_name());
    messages.push_back(finding.message);
  }
  const int line = review.findings.empty() ? 0 : review.findings[0].line;
  const bool timed = review.kernel_us > 0;
  fmt::print(
      "{},{},{},{},{},{},{},{}{}\n", csv_text(printable(checked.file)), grade_name(review.grade()),
      csv_text(joined(kinds[0], " ")), csv_text(joined(kinds[1], " ")), line != 0 ? std::to_string(line) : "",
      csv_text(joined(messages, " | ")), timed ? fmt::format("{:.3f}", review.kernel_us) : "",
      timed ? method_name(review.method) : "",
      checked.exercise
          ? fmt::format(",{},{:g}",
                        review.grade() == Grade::unchecked ? "" : fmt::format("{:g}", checked.grading.score),
                        checked.exercise->points())
          : "");
}

void print_text(const Checked& checked) {
  const Review& review = checked.review;
  const Grade grade = review.grade();
  std::string time;
  if (review.kernel_us > 0)
    time = fmt::format("  {} at 1920x1080, {}", duration_text(review.kernel_us),
                       review.method == Method::emulated ? "emulated" : "on " + review.device);
  if (checked.exercise)
    time = fmt::format("  {:g} of {:g} points", checked.grading.score, checked.exercise->points());
  fmt::print("{}  {}{}\n", grade == Grade::fail ? "FAIL" : grade_name(grade), printable(checked.file), time);
  print_findings(review);
  for (const auto line : std::views::split(review.prints, '\n') | std::views::take(3)) {
    if (!line.empty()) fmt::print("      printed: {}\n", printable({line.begin(), line.end()}));
  }
}

}  // namespace

Json finding_json(const Finding& finding) {
  const auto index = [](const std::optional<Dim3>& at) { return at ? shape_json(*at) : Json(); };
  return {{"kind", finding.kind_name()},
          {"message", finding.message},
          {"line", finding.line != 0 ? Json(finding.line) : Json()},
          {"file", text_json(finding.file)},
          {"column", finding.column != 0 ? Json(finding.column) : Json()},
          {"fails", finding.fails()},
          {"count", finding.count != 0 ? Json(std::llround(finding.count)) : Json()},
          {"block_index", index(finding.block_index)},
          {"thread_index", index(finding.thread_index)},
          {"size", finding.size.pixels() != 0 ? Json{finding.size.width, finding.size.height} : Json()},
          {"picture", text_json(finding.picture)}};
}

void print_findings(const Review& review) {
  const Grade grade = review.grade();
  for (const Finding& finding : review.findings) {
    const bool decides =
        finding.fails() || (finding.kind == FindingKind::unchecked && grade == Grade::unchecked);
    fmt::print("      {}{}: {}\n", finding.kind_name(), decides ? "" : " (advice)", finding.message);
  }
  for (const std::string& note : review.notes) fmt::print("      note: {}\n", note);
}

CheckReport::CheckReport(const Arguments& args, std::size_t files) : args_(&args), files_(files) {
  if (args.csv)
    fmt::print("file,verdict,faults,advice,line,messages,kernel_us,method{}\n",
               args.exercise.empty() ? "" : ",score,max_score");
}

void CheckReport::print(const Checked& checked) {
  ++counts_[checked.review.grade()];
  // main() reports a standard output that cannot be written.
  attempt([&] {
    if (args_->json) print_json_line(checked);
    if (args_->csv) print_csv_row(checked);
    if (!args_->json && !args_->csv) print_text(checked);
  });
  std::fflush(stdout);
}

void CheckReport::conclude() {
  const std::size_t unchecked = counts_[Grade::unchecked];
  if (files_ == 1) return;
  if (!args_->json && !args_->csv) fmt::print("{} of {} pass.\n", counts_[Grade::pass], files_);
  if (unchecked == 0) return;
  std::fflush(stdout);
  say(fmt::format("{} of {} could not be checked, and {} neither passed nor failed.", unchecked, files_,
                  unchecked == 1 ? "has" : "have"));
}

}  // namespace warpglass::cli
