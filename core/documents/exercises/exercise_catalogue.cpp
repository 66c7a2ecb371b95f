#include "core/documents/exercises/exercise_catalogue.hpp"

#include "core/base/embedded.hpp"
#include "core/base/file_system.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/base/text_file.hpp"
#include "core/documents/exercises/exercise_parser.hpp"
#include "core/documents/exercises/reference.hpp"
#include "core/run/grading/kernel_file.hpp"
#include "core/run/grading/starters.hpp"

namespace warpglass {
namespace {

constexpr std::string_view exercise_assets = "assets/exercises/";
constexpr std::string_view description_file = "exercise.toml";

// By name. A folder's name starts with its place in the list.
const std::vector<std::pair<std::string, std::string>>& embedded_folders() {
  static const auto all = [] {
    std::vector<std::pair<std::string, std::string>> folders;
    for (const std::string& file : embedded_names(exercise_assets)) {
      const std::string folder = parent_folder(file);
      if (file.ends_with(description_file))
        folders.emplace_back(folder.substr(folder.find('-') + 1), std::string(exercise_assets) + folder);
    }
    return folders;
  }();
  return all;
}

class ExerciseFolder {
 public:
  explicit ExerciseFolder(const std::string& wanted) {
    const auto& known = embedded_folders();
    const auto built_in = std::ranges::find(known, wanted, &std::pair<std::string, std::string>::first);
    is_embedded_ = built_in != known.end();
    path_ = file_name(wanted) == description_file ? parent_folder(absolute_path(wanted)) : wanted;
    if (is_embedded_) path_ = built_in->second;
    name = is_embedded_ ? wanted : real_path(path_);
    if (!is_embedded_ && !file_status(path_).is_folder)
      fail(Cause::bad_request,
           "There is no exercise \"{}\". Give a folder, or a name that `warpglass exercise --list` shows.",
           printable(wanted));
  }

  std::string name;

  [[nodiscard]] std::string on_disk() const { return is_embedded_ ? "" : name; }
  [[nodiscard]] bool has(std::string_view file) const {
    return is_embedded_ ? !embedded_file(path_in(path_, file)).empty()
                        : file_status(path_in(path_, file)).exists;
  }

  template <class Use>
  [[nodiscard]] auto read(std::string_view file, Use use) const {
    const std::string path = path_in(path_, file);
    try {
      return use(is_embedded_ ? std::string(embedded_file(path))
                              : decode_kernel_file(read_text_file(path)).text);
    } catch (const Failure& failure) {
      if (failure.cause() != Cause::bad_file) throw;
      fail(Cause::bad_file, "\"{}\"{}: {}", printable(path),
           failure.line() != 0 ? fmt::format(", line {}", failure.line()) : "", failure.message());
    }
  }

  [[nodiscard]] Exercise parse(bool with_inputs) const {
    Exercise exercise = read(description_file, [&](const std::string& text) {
      return parse_exercise(text, on_disk(), with_inputs);
    });
    exercise.name = name;
    return exercise;
  }

 private:
  bool is_embedded_ = false;
  std::string path_;
};

std::string plain_starter(const Exercise& exercise) {
  const std::string parameters = kernel_parameters(operation_of(std::make_shared<const Exercise>(exercise)));
  const std::string kernel =
      fmt::format("__global__ void kernel{} {{\n  // Write your kernel here.\n}}\n", parameters);
  return exercise.has_launch ? kernel
                             : fmt::format("{}\nvoid {}{} {{\n  // Launch it here.\n}}\n", kernel,
                                           exercise.entry, parameters);
}

// Two teachers' folders may have the same name.
std::string progress_stem(const std::string& folder, const std::string& name) {
  if (!name.starts_with('/')) return path_in(folder, name);
  std::uint32_t hash = 2'166'136'261U;
  for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 16'777'619U;
  return path_in(folder, fmt::format("{}-{:08x}", file_name(name), hash));
}

}  // namespace

const std::vector<ExerciseTitle>& built_in_exercises() {
  static const auto all = [] {
    std::vector<ExerciseTitle> titles;
    for (const auto& [name, folder] : embedded_folders()) titles.push_back(find_exercise(name));
    return titles;
  }();
  return all;
}

ExerciseTitle find_exercise(const std::string& name) {
  const Exercise exercise = ExerciseFolder(name).parse(false);
  return {exercise.name, exercise.title};
}

std::shared_ptr<const Exercise> open_exercise(const std::string& name, bool sanitize) {
  const ExerciseFolder folder(name);
  Exercise exercise = folder.parse(true);
  folder.read("reference.cpp",
              [&](const std::string& text) { run_reference(exercise, text, folder.on_disk(), sanitize); });
  exercise.starter = plain_starter(exercise);
  for (const char* file : {"starter.py", "starter.cu"}) {
    if (folder.has(file)) exercise.starter = folder.read(file, [](const std::string& text) { return text; });
  }
  return std::make_shared<const Exercise>(std::move(exercise));
}

std::string exercises_folder() { return user_file("XDG_STATE_HOME", ".local/state", "exercises"); }

std::string work_file(const std::string& folder, const std::string& name) {
  return progress_stem(folder, name) + ".cu";
}

std::optional<double> best_share(const std::string& folder, const std::string& name) {
  std::optional<double> share;
  // A damaged file costs only the mark in the list; the work itself is in a file of its own.
  attempt([&] {
    for (const TextLine& line :
         lines_after_version(file_contents(progress_stem(folder, name) + ".progress"), "progress", 1)) {
      if (const auto [key, value] = first_word(line.text); key == "best") share = parse_number(value);
    }
  });
  return share;
}

void keep_share(const std::string& folder, const std::string& name, double share) {
  if (share > best_share(folder, name).value_or(-1))
    put_file(progress_stem(folder, name) + ".progress",
             fmt::format("warpglass progress 1\nbest {}\n", share));
}

}  // namespace warpglass
