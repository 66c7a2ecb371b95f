#pragma once

#include "core/model/exercise.hpp"

namespace warpglass {

struct ExerciseTitle {
  std::string name;
  std::string title;
};

const std::vector<ExerciseTitle>& built_in_exercises();
// `name` is a built-in one's, or a folder. It builds nothing. A failure names the file, the line and the
// cause.
ExerciseTitle find_exercise(const std::string& name);
// The same, with its reference built and run.
std::shared_ptr<const Exercise> open_exercise(const std::string& name, bool sanitize = false);

// What is kept of a student's work. `folder` is $XDG_STATE_HOME/warpglass/exercises.
std::string exercises_folder();
std::string work_file(const std::string& folder, const std::string& name);
// The best share of the points so far; nothing if it was never graded.
std::optional<double> best_share(const std::string& folder, const std::string& name);
void keep_share(const std::string& folder, const std::string& name, double share);

}  // namespace warpglass
