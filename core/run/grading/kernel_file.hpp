#pragma once

#include "core/model/operation.hpp"
#include "core/model/user_kernel.hpp"

namespace warpglass {

inline constexpr std::size_t most_kernel_bytes = 4U << 20U;

// A source file's text with plain line ends, and what it takes to write it back as it was.
struct KernelFile {
  std::string text;
  bool byte_order_mark = false;
  bool crlf = false;
  // False for UTF-16, other encodings, and characters that the editor cannot hold.
  bool editable = true;
};

bool is_cuda_name(const std::string& path);
// In any of the languages.
bool is_kernel_name(const std::string& path);
void check_kernel_name(const std::string& path);
// A failure names the file and the cause.
KernelFile read_kernel_file(const std::string& path);
KernelSource source_of_file(const std::string& path, const std::string& op);
KernelFile decode_kernel_file(std::string_view bytes);
std::string encode_kernel_file(const KernelFile& file);
void write_kernel_file(const std::string& path, const KernelFile& file);

}  // namespace warpglass
