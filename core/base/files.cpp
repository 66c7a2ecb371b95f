#include "core/base/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "core/base/failure.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

[[noreturn]] void fail_with_errno() {
  std::string reason = std::generic_category().message(errno);
  reason[0] = static_cast<char>(std::tolower(reason[0]));
  throw Failure(Cause::bad_file, reason + ".");
}

void require_regular(const struct stat& status) {
  if (S_ISDIR(status.st_mode)) fail(Cause::bad_file, "it is a folder (a directory), not a file.");
  if (!S_ISREG(status.st_mode)) fail(Cause::bad_file, "it is a device or a pipe, not a regular file.");
}

}  // namespace

std::string display_name(std::string_view path) {
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  return printable(path.size() > 1 ? path.substr(path.rfind('/') + 1) : path);
}

bool same_file(const std::string& first, const std::string& second) {
  std::error_code missing;
  return std::filesystem::equivalent(first, second, missing);
}

std::string user_file(const char* variable, std::string_view fallback, std::string_view name) {
  if (const char* folder = std::getenv(variable); folder != nullptr && *folder == '/')
    return fmt::format("{}/warpglass/{}", folder, name);
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? fmt::format("{}/{}/warpglass/{}", home, fallback, name) : "";
}

MappedFile::MappedFile(int descriptor, std::size_t size)
    : pages_(mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0)), size_(size) {
  if (pages_ == MAP_FAILED) fail_with_errno();
}

MappedFile::~MappedFile() { munmap(pages_, size_); }

InputFile::InputFile(const std::string& path) {
  // Before opening, because opening a pipe would wait for a writer.
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) fail_with_errno();
  require_regular(status);
  file_.reset(std::fopen(path.c_str(), "rbe"));
  if (!file_) fail_with_errno();
  if (status.st_size == 0) fail(Cause::bad_file, "the file is empty (0 bytes).");
  size_ = static_cast<std::uint64_t>(status.st_size);
}

void InputFile::read(std::span<std::uint8_t> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pread(fileno(file_.get()), &bytes[done], bytes.size() - done, static_cast<off_t>(done));
    if (count < 0 && errno != EINTR) fail_with_errno();
    if (count == 0) fail(Cause::bad_file, "the file was truncated while it was being read.");
    if (count > 0) done += static_cast<std::size_t>(count);
  }
}

std::string InputFile::read_all() const {
  std::string bytes(size_, '\0');
  read({reinterpret_cast<std::uint8_t*>(bytes.data()), bytes.size()});
  return bytes;
}

OutputFile::OutputFile(const std::string& path) : target_(path) {
  struct stat status{};
  const bool replaces = stat(path.c_str(), &status) == 0;
  if (replaces) {
    require_regular(status);
    // A rename would get past a read-only file, and replace a link instead of what it points to.
    if (access(path.c_str(), W_OK) != 0) fail_with_errno();
    target_ = std::filesystem::canonical(path);
  }
  static std::atomic<int> count{0};
  const std::filesystem::path target = std::filesystem::absolute(target_);
  temporary_ = target.parent_path() / fmt::format("warpglass-{}-{}.part", getpid(), count++);
  // A file with no name vanishes with the process. NFS and FAT have no such files.
  int descriptor = open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  named_ = descriptor < 0 && errno == EOPNOTSUPP;
  if (named_) descriptor = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0 && errno == ENOENT) fail(Cause::bad_file, "its folder does not exist.");
  if (descriptor < 0) fail_with_errno();
  file_.reset(fdopen(descriptor, "wb"));
  if (!file_) throw std::bad_alloc();
  if (replaces) fchmod(descriptor, status.st_mode & 0777U);
}

OutputFile::~OutputFile() {
  if (named_) unlink(temporary_.c_str());
}

void OutputFile::write(const void* data, std::size_t bytes) {
  if (bytes != 0 && std::fwrite(data, 1, bytes, file_.get()) != bytes) fail_with_errno();
}

std::string OutputFile::open_path() const { return fmt::format("/proc/self/fd/{}", fileno(file_.get())); }

void OutputFile::commit() {
  if (std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0) fail_with_errno();
  if (!named_ && linkat(AT_FDCWD, open_path().c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0)
    fail_with_errno();
  named_ = true;
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail_with_errno();
  named_ = false;
}

void write_file(const std::string& path, const std::function<void(OutputFile&)>& write) {
  const auto failure = attempt([&] {
    OutputFile file(path);
    write(file);
    file.commit();
  });
  if (failure) fail(failure->cause(), "Cannot save \"{}\": {}", printable(path), failure->message());
}

}  // namespace warpglass
