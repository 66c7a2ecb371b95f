#include "core/user/file_tree.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <set>

#include "core/text.hpp"
#include "core/user/zip_tree.hpp"

// NOLINTBEGIN(misc-no-recursion): no folder is visited twice
namespace warpglass {
namespace {

namespace fs = std::filesystem;

bool is_within(const fs::path& inner, const fs::path& outer) {
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

class TreeReader {
 public:
  TreeReader(const std::string& root, std::vector<std::string>& notes) : notes_(&notes) {
    std::error_code shows_later;
    root_ = fs::canonical(root, shows_later);
  }

  FileNode read(const std::string& path) {
    FileNode node{path};
    std::error_code error;
    node.is_folder = fs::is_directory(path, error);
    if (node.is_folder) {
      read_folder(node);
    } else if (error && fs::is_symlink(path, error)) {
      node.problem = "It is a link that leads nowhere.";
    } else if (access(path.c_str(), R_OK) != 0 && errno != ENOENT) {
      node.problem = fmt::format("It cannot be read: {}.", std::generic_category().message(errno));
    } else if (is_zip_name(path) && fs::exists(path, error)) {
      return read_zip_tree(path);
    }
    return node;
  }

 private:
  void read_folder(FileNode& folder) {
    std::vector<FileNode> entries;
    std::error_code error;
    for (fs::directory_iterator item(folder.path, error), end; !error && item != end; item.increment(error)) {
      if (!is_hidden_name(item->path().filename().native())) entries.push_back({item->path()});
    }
    if (error) folder.problem = fmt::format("The folder cannot be read: {}.", error.message());
    sort_naturally(entries);
    for (const FileNode& entry : entries) {
      if (is_first_visit(entry.path)) folder.children.push_back(read(entry.path));
    }
  }

  // A folder inside the root is read under its own name, not under a link's.
  bool is_first_visit(const std::string& path) {
    std::error_code error;
    if (!fs::is_directory(path, error)) return true;
    const fs::path target = fs::canonical(path, error);
    const bool linked = fs::is_symlink(path, error);
    const bool near_root = is_within(root_, target) || (is_within(target, root_) && !passes_hidden(target));
    if (!(linked && near_root) && visited_.insert(target).second) return true;
    notes_->push_back(fmt::format(R"("{}" leads to "{}", and no folder is searched twice.)", printable(path),
                                  printable(target.native())));
    return false;
  }

  [[nodiscard]] bool passes_hidden(const fs::path& inside_root) const {
    return std::ranges::any_of(inside_root.lexically_relative(root_),
                               [](const fs::path& part) { return is_hidden_name(part.native()); });
  }

  fs::path root_;
  std::set<fs::path> visited_;
  std::vector<std::string>* notes_;
};

}  // namespace

FileNode read_file_tree(const std::string& path, std::vector<std::string>& notes) {
  return TreeReader(path, notes).read(path);
}

void sort_naturally(std::vector<FileNode>& nodes) {
  std::ranges::stable_sort(nodes, [](const FileNode& a, const FileNode& b) {
    return strverscmp(a.path.c_str(), b.path.c_str()) < 0;
  });
}

bool is_hidden_name(std::string_view name) { return name.starts_with('.') || name == "__MACOSX"; }

}  // namespace warpglass
// NOLINTEND(misc-no-recursion)
