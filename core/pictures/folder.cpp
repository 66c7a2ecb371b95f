#include "core/pictures/folder.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "core/failure.hpp"
#include "core/pictures/load.hpp"
#include "core/text.hpp"

namespace warpglass {
namespace {

namespace fs = std::filesystem;

std::string percent_decoded(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = text.data() + i + 1;
    const bool escaped = text[i] == '%' && i + 2 < text.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += escaped ? static_cast<char>(byte) : text[i];
    if (escaped) i += 2;
  }
  return plain;
}

}  // namespace

std::vector<FolderEntry> list_folder(const std::string& folder, bool everything) {
  std::error_code error;
  std::vector<FolderEntry> entries;
  for (fs::directory_iterator item(folder, error); !error && item != fs::directory_iterator();
       item.increment(error)) {
    std::error_code ignored;
    FolderEntry entry{item->path().filename(), item->is_directory(ignored)};
    if (!everything &&
        (entry.name.starts_with('.') || (!entry.is_folder && !looks_like_picture(item->path()))))
      continue;
    if (item->is_regular_file(ignored)) entry.bytes = item->file_size(ignored);
    entries.push_back(std::move(entry));
  }
  if (error) fail(Cause::bad_file, "Cannot read the folder \"{}\": {}.", printable(folder), error.message());
  std::ranges::sort(entries, [](const FolderEntry& a, const FolderEntry& b) {
    if (a.is_folder != b.is_folder) return a.is_folder;
    const int order = strverscmp(lower_case(a.name).c_str(), lower_case(b.name).c_str());
    return order != 0 ? order < 0 : a.name < b.name;
  });
  return entries;
}

std::string resolve_typed_path(std::string typed, const std::string& folder) {
  std::error_code ignored;
  if (typed.empty() || !fs::exists(fs::path(folder) / typed, ignored)) {
    typed.erase(0, typed.find_first_not_of(" \t\r\n"));
    typed.erase(typed.find_last_not_of(" \t\r\n") + 1);
    if (typed.size() > 1 && typed.front() == typed.back() &&
        (typed.front() == '"' || typed.front() == '\'')) {
      typed = typed.substr(1, typed.size() - 2);
    }
    if (typed.starts_with("file://")) typed = percent_decoded(typed.substr(std::strlen("file://")));
    const char* home = std::getenv("HOME");
    if (home != nullptr && (typed == "~" || typed.starts_with("~/"))) typed.replace(0, 1, home);
  }
  return fs::absolute(fs::path(folder) / typed, ignored).lexically_normal();
}

}  // namespace warpglass
