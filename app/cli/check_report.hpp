#pragma once

#include "app/cli/arguments.hpp"
#include "core/user/review.hpp"

namespace warpglass::cli {

struct Checked {
  std::string file;
  std::string form{};
  Review review{};
  std::optional<Failure> failure{};  // the file could not be judged
};

// Prints a row a file, as text, JSON lines or CSV.
class CheckReport {
 public:
  CheckReport(const Arguments& args, std::size_t files);

  void print(const Checked& checked);
  void conclude() const;

 private:
  const Arguments* args_;
  std::size_t files_;
  std::size_t passed_ = 0;
};

}  // namespace warpglass::cli
