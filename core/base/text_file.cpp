#include "core/base/text_file.hpp"

#include "core/base/failure.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace warpglass {
namespace {

std::string cleaned(std::string_view line, int number) {
  std::string text;
  while (!line.empty()) {
    const std::string_view before = line;
    const char32_t code = take_code_point(line);
    const std::string_view bytes = before.substr(0, before.size() - line.size());
    if (code == 0xFFFD && bytes != "\uFFFD")
      throw Failure(Cause::bad_file, "This is not UTF-8 text. Save the file as UTF-8.").on_line(number);
    if (code == '\t') {
      text += "    ";
    } else {
      text += code == 0xA0 ? " " : printable(bytes);
    }
  }
  text.erase(text.find_last_not_of(' ') + 1);
  return text;
}

}  // namespace

std::string read_text_file(const std::string& path) {
  constexpr std::size_t most_bytes = 1'000'000;
  const InputFile file(path);
  if (file.size() > most_bytes) fail(Cause::bad_file, "it is over {}.", bytes_text(most_bytes));
  return file.read_all();
}

std::vector<TextLine> lines_after_version(std::string_view bytes, std::string_view kind, int newest,
                                          int* found) {
  std::string_view text = bytes;
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);

  std::vector<TextLine> lines;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    if (std::string kept = cleaned(line, number); !kept.empty() || !lines.empty())
      lines.push_back({number, std::move(kept)});
    text.remove_prefix(line.size());
    if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  }
  const TextLine first = lines.empty() ? TextLine{1, ""} : lines.front();
  const std::vector<std::string_view> words = words_of(first.text);
  const double version = words.size() == 3 && words[0] == "warpglass" && words[1] == kind
                             ? parse_number(words[2]).value_or(0)
                             : 0;
  if (version < 1)
    throw Failure(Cause::bad_file, fmt::format("The file must start with \"warpglass {} {}\".", kind, newest))
        .on_line(first.number);
  if (version > newest) {
    throw Failure(
        Cause::unavailable,
        fmt::format("It is in version {} of the format, and this Warpglass reads up to {}. Update Warpglass.",
                    version, newest))
        .on_line(first.number);
  }
  if (found != nullptr) *found = static_cast<int>(version);
  lines.erase(lines.begin());
  return lines;
}

}  // namespace warpglass
