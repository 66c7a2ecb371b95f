#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpglass {

struct FolderEntry {
  std::string name;
  bool is_folder = false;
  std::uintmax_t bytes = 0;
};

// Folders first, then files, each as people order them: "2" before "10", and case ignored.
// Without `everything`, hidden entries and files that the window cannot open are left out.
std::vector<FolderEntry> list_folder(const std::string& folder, bool everything);

bool in_same_folder(const std::string& first, const std::string& second);
// The picture `steps` places after this one in its folder's listing, wrapping round at the ends.
std::string neighbouring_picture(const std::string& path, int steps);

// What someone typed or pasted, as an absolute path: quotes, "~" and "file://" are understood.
std::string resolve_typed_path(std::string typed, const std::string& folder);

}  // namespace warpglass
