#include "core/run/grading/kernel_file.hpp"

#include "core/base/file_system.hpp"
#include "core/base/files.hpp"
#include "core/base/language.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

}  // namespace

bool is_cuda_name(const std::string& path) { return lower_case(path).ends_with(".cu"); }

bool is_kernel_name(const std::string& path) {
  return is_cuda_name(path) || language_of("", path) != Language::cuda;
}

void check_kernel_name(const std::string& path) {
  if (!is_kernel_name(path))
    fail(Cause::bad_request, "Cannot save \"{}\": end the name in .cu, .py, .f90 or .ptx.", printable(path));
}

KernelFile decode_kernel_file(std::string_view bytes) {
  KernelFile file;
  std::string narrowed;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    bytes = narrowed = from_utf16(bytes);
    file.editable = false;
  }
  file.byte_order_mark = bytes.starts_with(utf8_mark);
  if (file.byte_order_mark) bytes.remove_prefix(utf8_mark.size());
  if (bytes.find('\0') != std::string_view::npos) fail(Cause::bad_file, "it is not a text file.");
  file.crlf = bytes.find("\r\n") != std::string_view::npos;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (!bytes.substr(at).starts_with("\r\n")) file.text += bytes[at] == '\r' ? '\n' : bytes[at];
  }
  for (std::string_view rest = file.text; !rest.empty();)
    file.editable = take_code_point(rest) < 0xFFFD && file.editable;
  return file;
}

KernelFile read_kernel_file(const std::string& path) {
  KernelFile file;
  const auto failure = attempt([&] {
    const InputFile input(path);
    if (input.size() > most_kernel_bytes)
      fail(Cause::bad_file, "it is over {}, too large for a kernel.", bytes_text(most_kernel_bytes));
    file = decode_kernel_file(input.read_all());
  });
  if (failure) fail(failure->cause(), "Cannot open \"{}\": {}", printable(path), failure->message());
  return file;
}

KernelSource source_of_file(const std::string& path, const std::string& op) {
  return {.text = read_kernel_file(path).text,
          .op = op,
          .folder = parent_folder(absolute_path(path)),
          .name = path};
}

std::string encode_kernel_file(const KernelFile& file) {
  std::string bytes(file.byte_order_mark ? utf8_mark : "");
  if (!file.crlf) return bytes + file.text;
  for (const char c : file.text) bytes.append(c == '\n' ? 1 : 0, '\r') += c;
  return bytes;
}

void write_kernel_file(const std::string& path, const KernelFile& file) {
  write_file(path, [&](OutputFile& output) { output.write(encode_kernel_file(file)); });
}

}  // namespace warpglass
