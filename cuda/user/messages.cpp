#include "cuda/user/messages.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "core/base/text.hpp"
#include "cuda/instrument/source_text.hpp"
#include "cuda/user/cuda_names.hpp"
#include "cuda/user/translation.hpp"

namespace warpglass::user {
namespace {

using emulator::nowhere;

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
  std::string message = printable(trimmed(line.substr(line.find(':', word) + 1)).substr(0, 400));
  for (const std::string_view own : {"warpglass::emulator::cuda::", "warpglass::"}) {
    for (std::size_t at = 0; (at = message.find(own, at)) != nowhere;) message.erase(at, own.size());
  }
  return message;
}

// kernel.cu:12:3, or kernel.cu(12)
int line_named_in(std::string_view message) {
  const std::size_t at = message.find(file_alias);
  int line = 0;
  if (at != nowhere && at + file_alias.size() < message.size())
    std::from_chars(message.begin() + at + file_alias.size() + 1, message.end(), line);
  return line;
}

std::string_view first_quoted(std::string_view message) {
  const std::size_t open = message.find_first_of("'\"");
  if (open == nowhere) return {};
  return message.substr(open + 1, message.find(message[open], open + 1) - open - 1);
}

// The name that the error says is unknown; empty for any other error.
std::string_view unknown_name(std::string_view message) {
  return has_any(message, {"was not declared", "does not name a type", "has not been declared",
                           "is undefined", "there are no arguments to"})
             ? first_quoted(message)
             : "";
}

std::string_view missing_header(std::string_view message) {
  if (has_any(message, {"open source file"})) return first_quoted(message);
  const std::size_t end = message.find(": No such file or directory");
  return end == nowhere ? "" : message.substr(message.rfind(' ', end) + 1, end - message.rfind(' ', end) - 1);
}

int line_of_word(std::string_view text, std::initializer_list<std::string_view> words) {
  const std::string code = emulator::code_only(text);
  std::size_t at = nowhere;
  for (const std::string_view word : words) at = std::min(at, emulator::find_word(code, word));
  return at == nowhere ? 0 : emulator::line_at(code, at);
}

// The line of the inline assembly that the error may be about, or zero.
int assembly_behind(const Finding& error, std::string_view text) {
  const int line = line_of_word(text, {"asm", "__asm__"});
  return error.line == 0 ||
                 has_any(error.message, {"asm", "instruction", "register", "operand", "pseudo-op", "junk"})
             ? line
             : 0;
}

// ptxas says: uses too much shared data (0xc004 bytes, 0xc000 max)
std::optional<Finding> memory_over_limit(std::string_view message, std::string_view text) {
  if (!has_any(message, {"too much shared data", "constant data"})) return std::nullopt;
  const auto bytes_at = [&](std::size_t at) {
    std::size_t bytes = 0;
    if (at != nowhere) std::from_chars(message.begin() + at + 2, message.end(), bytes, 16);
    return grouped(static_cast<double>(bytes));
  };
  const bool shared = has_any(message, {"shared data"});
  const int line = line_of_word(text, {shared ? "__shared__" : "__constant__"});
  return Finding{
      FindingKind::compile_error,
      fmt::format("It does not compile{}: it declares {} bytes of {} memory, and CUDA allows {}. {}",
                  on_line(line), bytes_at(message.find("0x", message.rfind('('))),
                  shared ? "shared" : "constant", bytes_at(message.rfind("0x")),
                  shared ? "Use smaller arrays." : "Keep larger tables in global memory."),
      line};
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

// Whether a CUDA compiler might accept what g++ complains of.
bool may_be_emulator_gap(const Finding& error, std::string_view text) {
  const std::string_view message = error.message;
  if (const std::string_view name = unknown_name(message); !name.empty())
    return may_be_cuda(name) && correct_spelling(name).empty();
  if (const std::string_view header = missing_header(message); !header.empty()) return is_cuda_header(header);
  if (has_any(message, {"has no member named"})) return has_any(message, {"cuda"});
  if (has_any(message, {"no matching function", "is ambiguous"})) {
    const std::string_view call = first_quoted(message);
    return may_be_cuda(call.substr(0, call.find_first_of("(<")));
  }
  return assembly_behind(error, text) != 0 ||
         has_any(message, {"Dim3", "dim3", "cuda", "warpglass_", "member of 'std'"});
}

}  // namespace

Findings compile_errors(std::string_view log, std::string_view text) {
  Findings errors;
  int last_line = 0;  // a template's errors lie in a header, after the place that used it
  for (const std::string_view line : lines_of(log)) {
    if (const int named = line_named_in(line); named != 0) last_line = named;
    std::string message = error_in(line);
    // g++ says this first, and then which of the parameters' types it does not know.
    if (message.ends_with("declared void") && has_any(log, {"was not declared"})) continue;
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

Findings certain_errors(const Findings& errors, std::string_view text) {
  if (!may_be_emulator_gap(errors.front(), text)) return errors;
  // Later errors may only follow from the first, but a misspelling does not.
  Findings misspellings;
  std::ranges::copy_if(errors, std::back_inserter(misspellings), [](const Finding& error) {
    return !correct_spelling(unknown_name(error.message)).empty();
  });
  return misspellings;
}

Finding emulator_gap(const Finding& error, std::string_view text, Fallback fallback) {
  const int assembly = assembly_behind(error, text);
  const int line = assembly != 0 ? assembly : error.line;
  std::string message =
      fmt::format("The emulator lacks {}{}", assembly != 0 ? "inline assembly" : "something that this uses",
                  on_line(line));
  message += std::array{
      ", which is not your mistake. The GPU's pictures are compared, but nothing looks for stray reads or races.",
      ", which is not your mistake. Without a GPU, the kernel has not been run at all.",
      ", and there is no CUDA compiler to say whether the line is right; `warpglass setup` downloads one. The kernel has not been run at all.",
  }[static_cast<std::size_t>(fallback)];
  // g++ would suggest a name that the emulator has, in place of a right one.
  const std::string said = error.message.substr(0, error.message.find("; did you mean"));
  if (const std::size_t colon = said.find(':'); assembly == 0 && colon != nowhere)
    message += " Its compiler said" + said.substr(colon) + (said.ends_with('.') ? "" : ".");
  return {FindingKind::unchecked, message, line};
}

}  // namespace warpglass::user
