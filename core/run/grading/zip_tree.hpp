#pragma once

#include "core/run/grading/file_tree.hpp"

namespace warpglass {

bool is_zip_name(std::string_view path);

// Reads it in memory, with any zip files inside it. Nothing is written to disk.
FileNode read_zip_tree(const std::string& path);

}  // namespace warpglass
