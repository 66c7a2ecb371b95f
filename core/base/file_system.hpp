// Paths and folders. files.hpp reads and saves the files that users name.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpglass {

std::string absolute_path(const std::string& path);  // and without "." or ".."
std::string normal_path(const std::string& path);
std::string real_path(const std::string& path);  // through all links; empty if it leads nowhere
std::string path_in(const std::string& folder, std::string_view name);
std::string parent_folder(const std::string& path);
std::string file_name(const std::string& path);
std::string file_stem(const std::string& path);
std::string file_extension(const std::string& path);  // with its dot
std::string with_extension(const std::string& path, std::string_view extension);

// Of what a link leads to.
struct FileStatus {
  bool exists = false;
  bool is_folder = false;
  bool is_regular = false;
  std::uint64_t bytes = 0;
  std::uint64_t inode = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;  // unlike the other, no program can set it back

  bool operator==(const FileStatus&) const = default;
};

FileStatus file_status(const std::string& path);
bool is_link(const std::string& path);
// Empty if it can be read, or is not there at all.
std::string why_unreadable(const std::string& path);

// In no order. A failure gives the cause alone.
std::vector<std::string> names_in_folder(const std::string& folder);
// Fails if it is there already.
void make_private_folder(const std::string& folder);
// If this fails, so does writing the file.
void make_folder_for(const std::string& file);
void remove_all(const std::string& path);
// Returns whether it worked.
bool rename_file(const std::string& from, const std::string& to);

// A new folder in $TMPDIR, which goes with its owner.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { remove_all(path_); }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// For the program's own files. Empty if it cannot be read.
std::string file_contents(const std::string& path);
// Makes its folder, and does not wait for the disk. A failure gives the cause alone.
void put_file(const std::string& path, std::string_view bytes);

}  // namespace warpglass
