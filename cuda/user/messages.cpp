#include "cuda/user/messages.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "core/text.hpp"
#include "cuda/instrument/source_text.hpp"
#include "cuda/user/translation.hpp"

namespace warpglass::user {
namespace {

using emulator::nowhere;

constexpr std::size_t most_errors = 8;

// kernel.cu:12:3, or kernel.cu(12)
int line_named_in(std::string_view message) {
  const std::size_t at = message.find(file_alias);
  int line = 0;
  if (at != nowhere && at + file_alias.size() < message.size())
    std::from_chars(message.begin() + at + file_alias.size() + 1, message.end(), line);
  return line;
}

std::string spelling_hint(std::string_view message) {
  const std::string lower = lower_case(std::string(message));
  for (const char* name : {"threadIdx", "blockIdx", "blockDim", "gridDim", "__syncthreads"}) {
    if (lower.find(lower_case(name)) != nowhere && message.find(name) == nowhere)
      return fmt::format(" Did you mean {}?", name);
  }
  return {};
}

int line_of_assembly(std::string_view text) {
  const std::string code = emulator::code_only(text);
  const std::size_t at = std::min(emulator::find_word(code, "asm"), emulator::find_word(code, "__asm__"));
  return at == nowhere ? 0 : emulator::line_at(code, at);
}

}  // namespace

Findings compile_errors(std::string_view log) {
  Findings errors;
  int last_line = 0;  // a template's errors lie in a header, after the place that used it
  std::string_view first_words;
  for (const auto part : std::views::split(log, '\n')) {
    const std::string_view line(part.begin(), part.end());
    if (line.starts_with("  ") || line.empty()) continue;  // quoted source
    if (first_words.empty()) first_words = line;
    if (const int named = line_named_in(line); named != 0) last_line = named;
    const std::size_t word =
        std::min({line.find("error: "), line.find("error #"), line.find("error   :"), line.find("Error: ")});
    if (word == nowhere || errors.size() == most_errors) continue;
    std::string message = printable(line.substr(line.find(':', word) + 1).substr(0, 400));
    message.erase(0, message.find_first_not_of(' '));
    if (!errors.empty() && errors.back().line == last_line) continue;
    if (line.starts_with("the lab's call")) {
      errors.push_back(
          {FindingKind::compile_error,
           "The lab cannot call this file's function; are its parameters as expected? " + message});
    } else {
      errors.push_back({FindingKind::compile_error,
                        fmt::format("It does not compile{}: {}{}{}", on_line(last_line), message,
                                    message.ends_with('?') ? "" : ".", spelling_hint(message)),
                        last_line});
    }
  }
  if (errors.empty())
    errors.push_back(
        {FindingKind::compile_error, "It does not compile: " + printable(first_words.substr(0, 400))});
  return errors;
}

bool blames_emulator(const Finding& error, std::string_view text) {
  if (const int line = line_of_assembly(text); line != 0 && (error.line == 0 || error.line >= line))
    return true;
  if (error.message.find("Did you mean") != nowhere ||
      error.message.find("did you mean '__syncthreads") != nowhere)
    return false;
  return std::ranges::any_of(std::array{"'__", "'cuda", " cuda", "cooperative_groups", "thrust", "cub/",
                                        "'tex", "'surf", "'atomic", "'half"},
                             [&](const char* sign) { return error.message.find(sign) != nowhere; });
}

Finding unchecked(const Finding& error, std::string_view text, bool ran_on_gpu) {
  const int assembly = line_of_assembly(text);
  const bool is_assembly = assembly != 0 && (error.line == 0 || error.line >= assembly);
  const int line = is_assembly ? assembly : error.line;
  return {
      FindingKind::unchecked,
      fmt::format("The emulator lacks {}{}, which is not your mistake. {}{}",
                  is_assembly ? "inline assembly" : "something that this uses", on_line(line),
                  ran_on_gpu ? "The GPU's pictures are compared, but nothing looks for stray reads or races."
                             : "Without a GPU, the kernel has not been run at all.",
                  is_assembly ? ""
                              : " Its compiler said" + error.message.substr(error.message.find(':') == nowhere
                                                                                ? 0
                                                                                : error.message.find(':'))),
      line};
}

}  // namespace warpglass::user
