#pragma once

#include <string>
#include <vector>

namespace warpglass {

// $XDG_STATE_HOME/warpglass/recent-files, or empty if there is no home folder.
std::string recent_files_path();

// Newest first. A missing or damaged list is an empty one.
std::vector<std::string> read_recent_files(const std::string& list_path);
// Best effort: a list that cannot be written is no reason to fail an open.
void remember_file(const std::string& list_path, const std::string& file);

}  // namespace warpglass
