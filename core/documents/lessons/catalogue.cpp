#include "core/documents/lessons/catalogue.hpp"

#include <algorithm>

#include "core/base/embedded.hpp"
#include "core/base/file_system.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/base/text_file.hpp"

namespace warpglass {
namespace {

constexpr std::string_view lessons_folder = "assets/lessons/";
constexpr std::string_view extension = ".lesson";

template <class Read>
auto reading(const std::string& path, Read read) {
  try {
    return read();
  } catch (const Failure& failure) {
    if (failure.line() == 0)
      fail(Cause::bad_file, "Cannot open \"{}\": {}", printable(path), failure.message());
    fail(Cause::bad_file, "\"{}\", line {}: {}", printable(path), failure.line(), failure.message());
  }
}

std::string beside(const std::string& path) { return with_extension(path, ".figures"); }

}  // namespace

const std::vector<std::shared_ptr<const Lesson>>& built_in_lessons() {
  static const auto all = [] {
    std::vector<std::shared_ptr<const Lesson>> lessons;
    std::vector<std::string> files = embedded_names(lessons_folder);
    std::ranges::stable_sort(files, {},
                             [](const std::string& file) { return file.find('-'); });  // 9 before 10
    for (const std::string& file : files) {
      if (!file.ends_with(extension)) continue;
      const std::string path = std::string(lessons_folder) + file;
      Lesson lesson = reading(path, [&] { return parse_lesson(embedded_file(path), ""); });
      lesson.name = file_stem(file.substr(file.find('-') + 1));
      if (const std::string_view figures = embedded_file(beside(path)); !figures.empty())
        lesson.recorded = reading(beside(path), [&] { return parse_recorded_figures(figures); });
      lessons.push_back(std::make_shared<const Lesson>(std::move(lesson)));
    }
    return lessons;
  }();
  return all;
}

bool is_lesson_file(const std::string& path) {
  constexpr std::string_view sign = "warpglass lesson";
  std::array<std::uint8_t, sign.size() + 8> start{};
  attempt([&] { InputFile(path).read(start); });
  return lower_case(path).ends_with(extension) || !std::ranges::search(start, sign).empty();
}

std::shared_ptr<const Lesson> open_lesson(const std::string& name, bool with_figures) {
  std::vector<std::string> names;
  for (const auto& lesson : built_in_lessons()) {
    names.push_back(lesson->name);
    if (name == lesson->name || name == std::to_string(names.size())) return lesson;
  }
  if (name.find_first_of("./") == std::string::npos && !file_status(name).exists)
    fail(Cause::bad_request, "There is no lesson \"{}\". Give a file, or one of {}.", printable(name),
         joined(names));
  Lesson lesson =
      reading(name, [&] { return parse_lesson(read_text_file(name), parent_folder(absolute_path(name))); });
  lesson.name = absolute_path(name);
  if (with_figures && file_status(beside(name)).exists)
    lesson.recorded =
        reading(beside(name), [&] { return parse_recorded_figures(read_text_file(beside(name))); });
  return std::make_shared<const Lesson>(std::move(lesson));
}

std::string figures_file_name(const Lesson& lesson) {
  for (int number = 1; const auto& each : built_in_lessons()) {
    if (each->name == lesson.name) return fmt::format("{}-{}.figures", number, lesson.name);
    ++number;
  }
  return file_name(beside(lesson.name));
}

}  // namespace warpglass
