// Folders and zip files as one kind of tree.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace warpglass {

// The files of a zip that are small enough to be source code, by their paths in it.
using ZipContents = std::map<std::string, std::string, std::less<>>;

struct FileNode {
  std::string path;  // inside a zip, the zip's path comes first
  bool is_folder = false;
  std::vector<FileNode> children{};  // in natural order, without hidden ones
  std::string problem{};             // why it cannot be read
  std::shared_ptr<const ZipContents> zip{};
  std::string path_in_zip{};

  [[nodiscard]] std::string_view name() const { return std::string_view(path).substr(path.rfind('/') + 1); }
};

// A zip file becomes a folder. What is left out, other than hidden files, is added to `notes`.
FileNode read_file_tree(const std::string& path, std::vector<std::string>& notes);

void sort_naturally(std::vector<FileNode>& nodes);
// Editors, notebooks and macOS leave such copies.
bool is_hidden_name(std::string_view name);

}  // namespace warpglass
