#pragma once

#include "app/cli/arguments.hpp"
#include "app/cli/json.hpp"
#include "core/run/grading/grading.hpp"

namespace warpglass::cli {

struct Checked {
  std::string file;
  std::string form{};
  Review review{};
  bool bad_input = false;  // it is missing, or is no text
  // With --exercise.
  std::shared_ptr<const Exercise> exercise{};
  Grading grading{};
};

Json finding_json(const Finding& finding);
// With the notes, indented.
void print_findings(const Review& review);

// Prints a row a file, as text, JSON lines or CSV.
class CheckReport {
 public:
  CheckReport(const Arguments& args, std::size_t files);

  void print(const Checked& checked);
  void conclude();

 private:
  const Arguments* args_;
  std::size_t files_;
  std::map<Grade, std::size_t> counts_;
};

}  // namespace warpglass::cli
