#include "core/documents/recent_files.hpp"

#include <sstream>

#include "core/base/failure.hpp"
#include "core/base/file_system.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

constexpr std::string_view format_line = "warpglass recent files 1";
constexpr std::size_t most_remembered = 12;

}  // namespace

std::string recent_files_path() { return user_file("XDG_STATE_HOME", ".local/state", "recent-files"); }

std::vector<std::string> read_recent_files(const std::string& list_path) {
  std::vector<std::string> files;
  std::istringstream list(file_contents(list_path));
  for (std::string line; files.size() < most_remembered && std::getline(list, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (line.starts_with('/')) files.push_back(percent_decoded(line));
  }
  return files;
}

void remember_file(const std::string& list_path, const std::string& file) {
  if (list_path.empty()) return;
  attempt([&] {
    const std::string newest = absolute_path(file);
    std::vector<std::string> files = read_recent_files(list_path);
    std::erase(files, newest);
    files.insert(files.begin(), newest);
    files.resize(std::min(files.size(), most_remembered));
    make_folder_for(list_path);
    write_file(list_path, [&](OutputFile& list) {
      list.write(fmt::format("{}\n", format_line));
      for (const std::string& path : files) list.write(percent_encoded(path) + "\n");
    });
  });
}

}  // namespace warpglass
