// Where lessons come from: the program itself, or a teacher's file.
#pragma once

#include "core/documents/lessons/lesson.hpp"

namespace warpglass {

// In the order of the course.
const std::vector<std::shared_ptr<const Lesson>>& built_in_lessons();

// By its name, or its first line.
bool is_lesson_file(const std::string& path);
// A built-in lesson's name or number, or a path. A failure names the file, the line and the cause.
std::shared_ptr<const Lesson> open_lesson(const std::string& name, bool with_figures = true);
// The name of the file, beside the lesson's own, that holds its recorded figures.
std::string figures_file_name(const Lesson& lesson);

}  // namespace warpglass
