#include "cuda/compiler/program/own_files.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "core/base/file_system.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/kernel_file.hpp"
#include "cuda/compiler/sources.hpp"

namespace warpglass::user {

// NOLINTNEXTLINE(misc-no-recursion): each file is added once
void add_own_file(Build& build, const std::string& path, const std::string& text,
                  const std::string& main_folder) {
  constexpr std::size_t most_files = 500;
  build.sources.files.push_back(
      {absolute_path(path), static_cast<int>(std::ranges::count(build.all_text, '\n'))});
  build.all_text.append(text) += '\n';
  for (const std::string_view name : included_names(text)) {
    for (const std::string& folder : {parent_folder(absolute_path(path)), main_folder}) {
      const std::string header = path_in(folder, name);
      if (!file_status(header).is_regular) continue;
      // One that cannot be read as text is left to the compiler.
      if (build.sources.find(header) == nullptr && build.sources.files.size() < most_files)
        // NOLINTNEXTLINE(misc-no-recursion)
        attempt([&] { add_own_file(build, header, read_kernel_file(header).text, main_folder); });
      break;
    }
  }
}

std::string with_one_file(std::string_view log, const SourceMap& sources) {
  std::string changed;
  for (const auto part : std::views::split(log, '\n')) {
    std::string line(part.begin(), part.end());
    // NAME(12): or NAME:12:
    for (std::size_t at = line.find_first_of("(:"); at != nowhere && !line.starts_with(' ');
         at = line.find_first_of("(:", at + 1)) {
      int number = 0;
      const auto [end, error] = std::from_chars(line.data() + at + 1, line.data() + line.size(), number);
      const SourceMap::File* file = error == std::errc{} ? sources.find(line.substr(0, at)) : nullptr;
      if (file == nullptr) continue;
      line = fmt::format("{}{}{}{}", file_alias, line[at], file->lines_before + number, end);
      break;
    }
    changed.append(line) += '\n';
  }
  return changed;
}

std::string localised(std::string_view message, const SourceMap& sources) {
  std::string text(message);
  const auto follows = [&](std::size_t at, std::string_view word) {
    return std::string_view(text).substr(0, at).ends_with(word);
  };
  for (std::size_t at = 0; (at = text.find_first_of("123456789", at)) != nowhere;
       at = text.find_first_not_of("0123456789", at)) {
    int line = 0;
    const char* end = std::from_chars(text.data() + at, text.data() + text.size(), line).ptr;
    const bool is_line =
        follows(at, "line ") || follows(at, "(lines ") || (follows(at, " and ") && *end == ')');
    std::string file;
    if (is_line) localise(line, file, sources);
    if (file.empty()) continue;
    const std::string place = fmt::format("{} of {}", line, printable(file));
    text.replace(at, static_cast<std::size_t>(end - text.data()) - at, place);
    at += place.size();
  }
  return text;
}

void localise(int& line, std::string& file, const SourceMap& sources) {
  const SourceMap::Place place = sources.place_of(line);
  line = place.line;
  if (!place.file.empty()) file = place.file;
}

void localise(Findings& findings, const SourceMap& sources) {
  for (Finding& finding : findings) {
    finding.message = localised(finding.message, sources);
    localise(finding.line, finding.file, sources);
  }
}

}  // namespace warpglass::user
