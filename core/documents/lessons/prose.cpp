#include "core/documents/lessons/prose.hpp"

#include "core/base/text.hpp"

namespace warpglass {
namespace {

Figure parse_figure(std::string_view text, const JobWords& job) {
  const auto [name, words] = first_word(text);
  return {&find_figure_kind(name), job.with(words)};
}

}  // namespace

Quantity parse_quantity(std::string_view text, const JobWords& job) {
  const std::size_t slash = text.find('/');
  Quantity quantity{parse_figure(text.substr(0, slash), job)};
  if (slash != std::string_view::npos) quantity.over = parse_figure(text.substr(slash + 1), job);
  if (quantity.over && quantity.over->kind->format != quantity.figure.kind->format)
    fail(Cause::bad_file, "A ratio is of two times, two counts or two shares; {} and {} are not alike.",
         quantity.figure.kind->name, quantity.over->kind->name);
  return quantity;
}

void append_prose(Paragraph& paragraph, std::string_view line, const JobWords& job, bool with_bold) {
  if (!paragraph.empty() && !paragraph.back().is_list_mark) paragraph.push_back({" "});
  bool bold = false;
  while (!line.empty()) {
    if (with_bold && line.starts_with("**")) {
      line.remove_prefix(2);
      bold = !bold;
      if (bold && line.find("**") == std::string_view::npos)
        fail(Cause::bad_file, "A ** is not closed on its line.");
      continue;
    }
    const std::string_view words =
        line.substr(0, std::min(line.find_first_of("`{"), with_bold ? line.find("**") : line.size()));
    if (!words.empty()) paragraph.push_back({.text = std::string(words), .is_bold = bold});
    line.remove_prefix(words.size());
    if (line.empty() || line.starts_with("**")) continue;
    const bool is_code = line.front() == '`';
    const std::size_t end = line.find(is_code ? '`' : '}', 1);
    if (end == std::string_view::npos) fail(Cause::bad_file, "A {} is not closed on its line.", line.front());
    const std::string_view inside = line.substr(1, end - 1);
    paragraph.push_back(is_code ? Phrase{std::string(inside), true}
                                : Phrase{.quantity = parse_quantity(inside, job)});
    line.remove_prefix(end + 1);
  }
}

}  // namespace warpglass
