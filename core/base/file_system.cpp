#include "core/base/file_system.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "core/base/environment.hpp"
#include "core/base/failure.hpp"

namespace warpglass {
namespace {

namespace fs = std::filesystem;

std::string errno_text() { return std::generic_category().message(errno); }

std::int64_t nanoseconds(timespec time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

}  // namespace

std::string absolute_path(const std::string& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored).lexically_normal();
}

std::string normal_path(const std::string& path) { return fs::path(path).lexically_normal(); }

std::string real_path(const std::string& path) {
  std::error_code gives_empty;
  return fs::canonical(path, gives_empty);
}

std::string path_in(const std::string& folder, std::string_view name) { return fs::path(folder) / name; }
std::string parent_folder(const std::string& path) { return fs::path(path).parent_path(); }
std::string file_name(const std::string& path) { return fs::path(path).filename(); }
std::string file_stem(const std::string& path) { return fs::path(path).stem(); }
std::string file_extension(const std::string& path) { return fs::path(path).extension(); }

std::string with_extension(const std::string& path, std::string_view extension) {
  return fs::path(path).replace_extension(extension);
}

FileStatus file_status(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return {true,
          S_ISDIR(status.st_mode),
          S_ISREG(status.st_mode),
          static_cast<std::uint64_t>(status.st_size),
          status.st_ino,
          nanoseconds(status.st_mtim),
          nanoseconds(status.st_ctim)};
}

bool is_link(const std::string& path) {
  std::error_code ignored;
  return fs::is_symlink(path, ignored);
}

std::string why_unreadable(const std::string& path) {
  return access(path.c_str(), R_OK) == 0 || errno == ENOENT ? "" : errno_text();
}

std::vector<std::string> names_in_folder(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator item(folder, error), end; !error && item != end; item.increment(error))
    names.push_back(item->path().filename());
  if (error) fail(Cause::bad_file, "{}.", error.message());
  return names;
}

void make_private_folder(const std::string& folder) {
  if (mkdir(folder.c_str(), 0700) != 0) fail(Cause::bad_file, "{}.", errno_text());
}

void make_folder_for(const std::string& file) {
  std::error_code ignored;
  fs::create_directories(fs::path(file).parent_path(), ignored);
}

void remove_all(const std::string& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

bool rename_file(const std::string& from, const std::string& to) {
  return std::rename(from.c_str(), to.c_str()) == 0;
}

TemporaryFolder::TemporaryFolder() {
  const std::string parent = environment("TMPDIR");
  path_ = path_in(parent.starts_with('/') ? parent : "/tmp", "warpglass-XXXXXX");
  if (mkdtemp(path_.data()) == nullptr)
    fail(Cause::unavailable, "Cannot make a temporary folder: {}. Set TMPDIR to another place.",
         std::generic_category().message(errno));
}

std::string file_contents(const std::string& path) {
  if (!file_status(path).is_regular) return {};
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void put_file(const std::string& path, std::string_view bytes) {
  make_folder_for(path);
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  if (file) file.close();
  if (!file) fail(Cause::bad_file, "{}.", errno_text());
}

}  // namespace warpglass
