#include "cuda/compiler/messages.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "cuda/compiler/cuda_names.hpp"
#include "cuda/compiler/sources.hpp"

namespace warpglass::user {
namespace {

constexpr std::size_t most_errors = 8;

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != nowhere; });
}

// Without the source lines that compilers quote.
std::vector<std::string_view> lines_of(std::string_view log) {
  std::vector<std::string_view> lines;
  for (const auto part : std::views::split(log, '\n')) {
    const std::string_view line(part.begin(), part.end());
    if (!line.starts_with("  ") && !line.empty()) lines.push_back(line);
  }
  return lines;
}

// Empty if the line is no error.
std::string error_in(std::string_view line) {
  const std::size_t word = std::min({line.find("error: "), line.find("error #"), line.find("error   :"),
                                     line.find("fatal   :"), line.find("Error: ")});
  if (word == nowhere) return {};
  return printable(trimmed(line.substr(line.find(':', word) + 1)).substr(0, 400));
}

// kernel.cu:12:3, or kernel.cu(12)
int line_named_in(std::string_view message) {
  const std::size_t at = message.find(file_alias);
  int line = 0;
  if (at != nowhere && at + file_alias.size() < message.size())
    std::from_chars(message.begin() + at + file_alias.size() + 1, message.end(), line);
  return line;
}

// clang says kernel.cu:12:3. NVIDIA's compilers quote the line, with a margin of their own, and a caret under
// it.
int column_of_error(std::string_view message, std::string_view log, std::string_view text) {
  const int line = line_named_in(message);
  int column = 0;
  if (const std::string start = fmt::format("{}:{}:", file_alias, line); message.starts_with(start)) {
    std::from_chars(message.begin() + start.size(), message.end(), column);
    return column;
  }
  auto own_lines = std::views::split(text, '\n') | std::views::drop(std::max(line - 1, 0));
  const std::string_view after(message.end(), log.end());
  const std::size_t caret = after.find("^\n");
  const std::size_t caret_line = after.rfind('\n', caret);
  if (line == 0 || caret == nowhere || caret_line == 0 || own_lines.begin() == own_lines.end()) return 0;
  const std::size_t quote = after.rfind('\n', caret_line - 1);
  const std::string_view quoted = after.substr(quote + 1, caret_line - quote - 1);
  const std::string_view own((*own_lines.begin()).begin(), (*own_lines.begin()).end());
  // nvcc quotes the line after the preprocessor, which changes its spaces.
  const std::size_t offset = std::min(caret - caret_line - 1, quoted.size());
  const std::string_view before = quoted.substr(0, offset);
  std::size_t at = 0;
  for (const char c : before) {
    if (c == ' ' || c == '\t') continue;
    if (at = own.find_first_not_of(" \t", at); at == nowhere || own[at] != c) return 0;
    ++at;
  }
  return static_cast<int>(std::min(own.find_first_not_of(" \t", at), own.size())) + 1;
}

std::string_view first_quoted(std::string_view message) {
  const std::size_t open = message.find_first_of("'\"");
  if (open == nowhere) return {};
  return message.substr(open + 1, message.find(message[open], open + 1) - open - 1);
}

// The name that the error says is unknown; empty for any other error.
std::string_view unknown_name(std::string_view message) {
  return has_any(message, {"is undefined", "undeclared identifier", "unknown type name", "no template named"})
             ? first_quoted(message)
             : "";
}

std::string_view missing_header(std::string_view message) {
  if (has_any(message, {"open source file", "file not found"})) return first_quoted(message);
  const std::size_t end = message.find(": No such file or directory");
  return end == nowhere ? "" : message.substr(message.rfind(' ', end) + 1, end - message.rfind(' ', end) - 1);
}

int line_of_word(std::string_view text, std::initializer_list<std::string_view> words) {
  const std::string code = code_only(text);
  std::size_t at = nowhere;
  for (const std::string_view word : words) at = std::min(at, find_word(code, word));
  return at == nowhere ? 0 : line_at(code, at);
}

// ptxas says: uses too much shared data (0xc004 bytes, 0xc000 max)
std::optional<Finding> memory_over_limit(std::string_view message, std::string_view text) {
  if (!has_any(message, {"too much shared data", "constant data"})) return std::nullopt;
  const auto bytes_at = [&](std::size_t at) {
    std::size_t bytes = 0;
    if (at != nowhere) std::from_chars(message.begin() + at + 2, message.end(), bytes, 16);
    return bytes;
  };
  return too_much_memory(has_any(message, {"shared data"}), bytes_at(message.find("0x", message.rfind('('))),
                         bytes_at(message.rfind("0x")), text);
}

Finding finding_of(std::string message, int line) {
  if (const std::string_view meant = correct_spelling(unknown_name(message)); !meant.empty()) {
    message.resize(std::min(message.find("; did you mean"), message.size()));
    message += fmt::format(". Did you mean {}?", meant);
  }
  return {
      FindingKind::compile_error,
      fmt::format("It does not compile{}: {}{}", on_line(line), message, message.ends_with('?') ? "" : "."),
      line};
}

// Whether NVIDIA's compiler might accept what clang complains of.
bool may_be_right_cuda(const Finding& error) {
  const std::string_view message = error.message;
  if (const std::string_view name = unknown_name(message); !name.empty())
    return may_be_cuda(name) && correct_spelling(name).empty();
  if (const std::string_view header = missing_header(message); !header.empty()) return is_cuda_header(header);
  if (has_any(message, {"no member named"})) return has_any(message, {"cuda", "namespace 'std'"});
  if (has_any(message, {"no matching function", "is ambiguous"})) {
    const std::string_view call = first_quoted(message);
    return may_be_cuda(call.substr(0, call.find_first_of("(<"))) ||
           has_any(call, {"sin", "cos", "log", "exp", "round", "rint"});
  }
  return has_any(message, {"error in backend", "cuda"});
}

// From the two lines that a compiler quotes after its message. The caret is at the array's name, or just
// after it.
SourceFlaw overrun_at_caret(int line, std::string_view quote) {
  const std::string_view code = quote.substr(0, quote.find('\n'));
  const std::size_t column = quote.find('^', code.size()) - code.size() - 1;
  const std::size_t open = code.find('[', column);
  const std::size_t close = closing_bracket(code, open);
  if (close == nowhere) return {false, line};
  const std::string_view next = trimmed(code.substr(close + 1));
  return {false, line, std::string(name_before(code, open)),
          next.starts_with('=') && !next.starts_with("==") ? Use::write : Use::read};
}

}  // namespace

Findings compile_errors(std::string_view log, std::string_view text) {
  Findings errors;
  int last_line = 0;  // a template's errors lie in a header, after the place that used it
  for (const std::string_view line : lines_of(log)) {
    if (const int named = line_named_in(line); named != 0) last_line = named;
    std::string message = error_in(line);
    if (message.empty() || errors.size() == most_errors ||
        (!errors.empty() && errors.back().line == last_line))
      continue;
    if (auto over = memory_over_limit(message, text)) return {*over};
    if (line.starts_with("the lab's call")) {
      errors.push_back(
          {FindingKind::compile_error,
           "The lab cannot call this file's function; are its parameters as expected? " + message});
    } else {
      errors.push_back(finding_of(std::move(message), last_line));
      errors.back().column = column_of_error(line, log, text);
    }
  }
  if (errors.empty()) errors.push_back(finding_of(summary_of_log(log), 0));
  return errors;
}

std::string_view sign_of_broken_toolchain(std::string_view log) {
  for (const std::string_view line : lines_of(log)) {
    if (has_any(line, {"static assertion", "#error"})) continue;  // the user's own words
    if (has_any(line,
                {"No space left", "quota exceeded", "File too large", "File size limit", "out of memory",
                 "memory exhausted", "Cannot allocate memory", "internal compiler error", "signal terminated",
                 "died due to signal", "cannot execute", "Input/output error"}))
      return line;
  }
  return {};
}

bool lacks_cuda_header(const Finding& error) { return is_cuda_header(missing_header(error.message)); }

std::string summary_of_log(std::string_view log) {
  const std::vector<std::string_view> lines = lines_of(log);
  for (const std::string_view line : lines) {
    if (std::string message = error_in(line); !message.empty()) return message;
  }
  return lines.empty() ? "it gave no message" : printable(lines.front().substr(0, 400));
}

void fail_as_broken(std::string_view tool, std::string_view evidence) {
  fail(Cause::unavailable, "{} fails on this computer, and the file is not the cause: {}.", tool,
       summary_of_log(evidence));
}

Findings certain_errors(const Findings& errors) {
  if (!may_be_right_cuda(errors.front())) return errors;
  // Later errors may only follow from the first, but a misspelling does not.
  Findings misspellings;
  std::ranges::copy_if(errors, std::back_inserter(misspellings), [](const Finding& error) {
    return !correct_spelling(unknown_name(error.message)).empty();
  });
  return misspellings;
}

Finding missing_without_toolkit(const Finding& error) {
  // clang would suggest a name that it has, in place of a right one.
  const std::string said = error.message.substr(0, error.message.find("; did you mean"));
  return {
      FindingKind::unchecked,
      fmt::format(
          "clang lacks something that this uses{}, and there is no CUDA compiler to say whether the line is right; "
          "`warpglass setup` downloads one. The kernel has not been run at all. clang said{}{}",
          on_line(error.line), said.substr(std::min(said.find(':'), said.size())),
          said.ends_with('.') ? "" : "."),
      error.line};
}

Finding too_much_memory(bool shared, std::size_t bytes, std::size_t most, std::string_view text) {
  const int line = line_of_word(text, {shared ? "__shared__" : "__constant__"});
  return {FindingKind::compile_error,
          fmt::format("It does not compile{}: it declares {} bytes of {} memory, and CUDA allows {}. {}",
                      on_line(line), grouped(static_cast<double>(bytes)), shared ? "shared" : "constant",
                      grouped(static_cast<double>(most)),
                      shared ? "Use smaller arrays." : "Keep larger tables in global memory."),
          line};
}

Finding never_defined(std::string_view function, int line) {
  return {
      FindingKind::compile_error,
      fmt::format("It does not link: {} is declared, but never defined.", printable(function.substr(0, 300))),
      line};
}

std::optional<Finding> missing_function(std::string_view log) {
  constexpr std::string_view start = "undefined reference to `";
  std::optional<Finding> found;
  for (const std::string_view line : lines_of(log)) {
    const std::size_t at = line.find(start);
    if (at == nowhere) continue;
    const std::string_view name = line.substr(at + start.size(), line.rfind('\'') - at - start.size());
    if (name.starts_with("warpglass::")) continue;  // the program has these
    const int number = line_named_in(line);
    if (!may_be_cuda(name) && !name.starts_with("cu")) return never_defined(name, number);
    if (!found || found->line == 0)
      found = {FindingKind::unchecked,
               fmt::format("The stand-in runtime lacks {}{}, which is not your mistake.", printable(name),
                           on_line(number)),
               number};
  }
  return found;
}

std::vector<SourceFlaw> source_flaws_in(std::string_view log) {
  std::vector<SourceFlaw> flaws;
  for (const std::string_view line : lines_of(log)) {
    const int number = line_named_in(line);
    const std::string_view after =
        log.substr(std::min(static_cast<std::size_t>(line.end() - log.begin()) + 1, log.size()));
    if (number == 0 || !has_any(line, {"warning"})) continue;
    if (has_any(line, {"is used before its value is set"}))
      flaws.push_back({true, number, std::string(first_quoted(line))});
    if (has_any(line, {"subscript out of range", "is past the end of the array"}))
      flaws.push_back(overrun_at_caret(number, after));
  }
  return flaws;
}

}  // namespace warpglass::user
