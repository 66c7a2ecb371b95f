// An exercise, with every case's inputs and right outputs worked out. docs/exercises.md has its folder's
// format.
#pragma once

#include <array>

#include "core/model/operation.hpp"

namespace warpglass {

// The operation of every submission. Its variant carries the exercise's own, as a filter's does.
inline constexpr std::string_view exercise_name = "exercise";
// Its one setting, from 1.
inline constexpr const char* case_setting = "case";

enum class Count : std::uint8_t {
  global_reads,
  global_writes,
  global_atomics,
  shared_accesses,
  sector_use,
  bank_conflicts,
  launches
};

constexpr auto names_of(Count /*tag*/) {
  return std::array{"global-reads", "global-writes",  "global-atomics", "shared-accesses",
                    "sector-use",   "bank-conflicts", "launches"};
}

struct WorkLimit {
  Count what = Count::global_reads;
  bool is_most = true;
  double bound = 0;
  std::string hint{};
};

struct ExerciseArgument {
  enum class Role : std::uint8_t { input, output, number };

  std::string name;
  ElementType element = ElementType::int32;
  Role role = Role::number;
  bool zeroed = false;
};

struct ExerciseCase {
  Settings values{};
  double points = 1;
  // For each argument; empty for a number. An output's bytes are the right ones.
  std::vector<Shape> shapes{};
  std::vector<std::string> bytes{};
  Dim3 grid{};
  Dim3 block{};
  unsigned shared_bytes = 0;
  std::vector<WorkLimit> limits{};

  [[nodiscard]] std::string values_text() const;  // n = 255, k = 3
};

struct Exercise {
  std::string name;  // a built-in one's, or the path of its folder
  std::string title{};
  std::string task{};
  std::vector<std::string> hints{};
  std::string starter{};
  std::string entry{};  // empty unless a submission may be a host function
  bool has_launch = false;
  double tolerance = 0;
  std::vector<ExerciseArgument> arguments{};
  std::vector<ExerciseCase> cases{};

  [[nodiscard]] double points() const;
  [[nodiscard]] const ExerciseCase& case_for(const Settings& settings) const;
  // One case's array.
  [[nodiscard]] Buffer buffer(std::size_t case_index, std::size_t argument) const;
};

Operation operation_of(const std::shared_ptr<const Exercise>& exercise);

}  // namespace warpglass
