#include "core/media/folder.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/environment.hpp"
#include "core/base/failure.hpp"
#include "core/base/file_system.hpp"
#include "core/base/language.hpp"
#include "core/base/text.hpp"
#include "core/media/array_files.hpp"
#include "core/media/load.hpp"

namespace warpglass {
namespace {

bool comes_before(const FolderEntry& a, const FolderEntry& b) {
  if (a.is_folder != b.is_folder) return a.is_folder;
  const int order = strverscmp(lower_case(a.name).c_str(), lower_case(b.name).c_str());
  return order != 0 ? order < 0 : a.name < b.name;
}

// A usual extension spares opening each of a thousand photographs.
bool is_picture(const std::string& path) {
  constexpr std::string_view usual =
      " .jpg .jpeg .png .heic .webp .avif .tif .tiff .gif .bmp .ppm .pgm .pbm .tga .jxl .exr .mp4 .mov .mkv .webm ";
  return usual.find(" " + lower_case(file_extension(path)) + " ") != std::string_view::npos ||
         looks_like_picture(path);
}

// What the window opens besides pictures.
bool is_document(const std::string& name) {
  return lower_case(name).ends_with(".wglab") || lower_case(name).ends_with(".cu") ||
         language_of("", name) != Language::cuda || lower_case(name).ends_with(".lesson") ||
         name == "exercise.toml" || is_array_name(name);
}

std::string folder_of(const std::string& path) { return parent_folder(absolute_path(path)); }

}  // namespace

std::vector<FolderEntry> list_folder(const std::string& folder, bool everything) {
  std::vector<std::string> names;
  if (const auto failure = attempt([&] { names = names_in_folder(folder); }))
    fail(Cause::bad_file, "Cannot read the folder \"{}\": {}", printable(folder), failure->message());
  std::vector<FolderEntry> entries;
  for (const std::string& name : names) {
    const std::string path = path_in(folder, name);
    const FileStatus status = file_status(path);
    if (!everything &&
        (name.starts_with('.') || (!status.is_folder && !is_document(name) && !is_picture(path))))
      continue;
    entries.push_back({name, status.is_folder, status.is_regular ? status.bytes : 0});
  }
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
  const FolderEntry current{file_name(path)};
  const auto at = std::ranges::lower_bound(pictures, current, comes_before);
  // If the file is gone, the one that took its place is already a step on.
  if (steps > 0 && (at == pictures.end() || at->name != current.name)) --steps;
  const std::ptrdiff_t count = std::ssize(pictures);
  return path_in(
      folder_of(path),
      pictures[static_cast<std::size_t>(((at - pictures.begin() + steps) % count + count) % count)].name);
}

std::string resolve_typed_path(std::string typed, const std::string& folder) {
  if (typed.empty() || !file_status(path_in(folder, typed)).exists) {
    typed.erase(0, typed.find_first_not_of(" \t\r\n"));
    typed.erase(typed.find_last_not_of(" \t\r\n") + 1);
    if (typed.size() > 1 && typed.front() == typed.back() &&
        (typed.front() == '"' || typed.front() == '\'')) {
      typed = typed.substr(1, typed.size() - 2);
    }
    if (typed.starts_with("file://")) typed = percent_decoded(typed.substr(std::strlen("file://")));
    const std::string home = environment("HOME");
    if (!home.empty() && (typed == "~" || typed.starts_with("~/"))) typed.replace(0, 1, home);
  }
  return absolute_path(path_in(folder, typed));
}

}  // namespace warpglass
