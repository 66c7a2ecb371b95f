#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace warpglass {

// The last part of a path, safe to print.
std::string display_name(std::string_view path);
// Whether both paths lead to one existing file, through links or not.
bool same_file(const std::string& first, const std::string& second);

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

// A regular, non-empty file. Failures give the cause alone; the caller names the file.
class InputFile {
 public:
  explicit InputFile(const std::string& path);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::FILE* stream() const { return file_.get(); }

 private:
  File file_;
  std::uint64_t size_ = 0;
};

// Writes beside the target and renames on commit, so that a failure leaves the old file whole.
// Failures give the cause alone.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(const void* data, std::size_t bytes);
  void write(std::string_view text) { write(text.data(), text.size()); }
  void commit();

 private:
  std::string target_;
  std::string temporary_;
  File file_;
};

}  // namespace warpglass
