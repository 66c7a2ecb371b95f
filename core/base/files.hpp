#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace warpglass {

// The last part of a path, safe to print.
std::string display_name(std::string_view path);
// Whether both paths lead to one existing file, through links or not.
bool same_file(const std::string& first, const std::string& second);

// $VARIABLE/warpglass/NAME, or ~/FALLBACK/warpglass/NAME. Empty if there is no home folder either.
std::string user_file(const char* variable, std::string_view fallback, std::string_view name);

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

class MappedFile {
 public:
  MappedFile(int descriptor, std::size_t size);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::span<const std::uint8_t> bytes() const {
    return {static_cast<const std::uint8_t*>(pages_), size_};
  }

 private:
  void* pages_;
  std::size_t size_;
};

// A regular, non-empty file. Failures give the cause alone; the caller names the file.
class InputFile {
 public:
  explicit InputFile(const std::string& path);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  // Fills `bytes` from the start of the file.
  void read(std::span<std::uint8_t> bytes) const;
  [[nodiscard]] std::string read_all() const;
  [[nodiscard]] MappedFile map() const { return {fileno(file_.get()), size_}; }

 private:
  File file_;
  std::uint64_t size_ = 0;
};

// Takes the target's name only on commit, so that a failure or an interruption leaves the old file whole.
// Failures give the cause alone.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(const void* data, std::size_t bytes);
  void write(std::string_view text) { write(text.data(), text.size()); }
  // By which a library can write the file itself.
  [[nodiscard]] std::string open_path() const;
  void commit();

 private:
  std::string target_;
  std::string temporary_;
  bool named_ = false;  // the file exists under its temporary name
  File file_;
};

// Writes a whole file or none of it. A failure names the file and the cause.
void write_file(const std::string& path, const std::function<void(OutputFile&)>& write);

}  // namespace warpglass
