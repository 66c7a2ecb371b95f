#include "core/pictures/folder.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "core/failure.hpp"
#include "core/pictures/load.hpp"
#include "core/text.hpp"

namespace warpglass {
namespace {

namespace fs = std::filesystem;

bool comes_before(const FolderEntry& a, const FolderEntry& b) {
  if (a.is_folder != b.is_folder) return a.is_folder;
  const int order = strverscmp(lower_case(a.name).c_str(), lower_case(b.name).c_str());
  return order != 0 ? order < 0 : a.name < b.name;
}

// A usual extension spares opening each of a thousand photographs.
bool is_picture(const fs::path& path) {
  constexpr std::string_view usual =
      " .jpg .jpeg .png .heic .webp .avif .tif .tiff .gif .bmp .ppm .pgm .pbm .tga ";
  return usual.find(" " + lower_case(path.extension()) + " ") != std::string_view::npos ||
         looks_like_picture(path);
}

// What the window opens besides pictures.
bool is_document(const std::string& name) {
  return lower_case(name).ends_with(".wglab") || lower_case(name).ends_with(".cu") ||
         lower_case(name).ends_with(".lesson");
}

fs::path folder_of(const std::string& path) { return fs::absolute(path).lexically_normal().parent_path(); }

}  // namespace

std::vector<FolderEntry> list_folder(const std::string& folder, bool everything) {
  std::error_code error;
  std::vector<FolderEntry> entries;
  for (fs::directory_iterator item(folder, error); !error && item != fs::directory_iterator();
       item.increment(error)) {
    std::error_code ignored;
    FolderEntry entry{item->path().filename(), item->is_directory(ignored)};
    if (!everything && (entry.name.starts_with('.') ||
                        (!entry.is_folder && !is_document(entry.name) && !is_picture(item->path()))))
      continue;
    if (item->is_regular_file(ignored)) entry.bytes = item->file_size(ignored);
    entries.push_back(std::move(entry));
  }
  if (error) fail(Cause::bad_file, "Cannot read the folder \"{}\": {}.", printable(folder), error.message());
  std::ranges::sort(entries, comes_before);
  return entries;
}

bool in_same_folder(const std::string& first, const std::string& second) {
  return !first.empty() && !second.empty() && folder_of(first) == folder_of(second);
}

std::string neighbouring_picture(const std::string& path, int steps) {
  std::vector<FolderEntry> pictures = list_folder(folder_of(path), false);
  std::erase_if(pictures,
                [](const FolderEntry& entry) { return entry.is_folder || is_document(entry.name); });
  if (pictures.empty()) fail(Cause::bad_file, "There are no pictures left in that folder.");
  const FolderEntry current{fs::path(path).filename()};
  const auto at = std::ranges::lower_bound(pictures, current, comes_before);
  // If the file is gone, the one that took its place is already a step on.
  if (steps > 0 && (at == pictures.end() || at->name != current.name)) --steps;
  const std::ptrdiff_t count = std::ssize(pictures);
  return folder_of(path) /
         pictures[static_cast<std::size_t>(((at - pictures.begin() + steps) % count + count) % count)].name;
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
