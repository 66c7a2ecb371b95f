#include "cuda/compiler/assembler.hpp"

#include <algorithm>
#include <charconv>
#include <mutex>
#include <ranges>

#include "core/base/file_system.hpp"
#include "core/base/process.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "cuda/toolkit/toolkit.hpp"

namespace warpglass::user {
namespace {

int number_at(std::string_view text) {
  int number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

int number_before(std::string_view log, std::string_view words) {
  const std::size_t end = log.find(words);
  return end == nowhere ? 0 : number_at(log.substr(log.find_last_not_of("0123456789", end - 1) + 1));
}

std::string single_spaced(std::string_view text) {
  std::string line(text);
  std::ranges::replace(line, '\t', ' ');
  const std::vector<std::string_view> words = words_of(line);
  return joined({words.begin(), words.end()}, " ");
}

void list_function(std::string_view text, const ptx::Function& function, std::vector<CodeLine>& listing) {
  const auto place_of = [&](const ptx::Statement& statement) {
    return static_cast<std::size_t>(statement.word.data() - text.data());
  };
  auto statement = function.statements.begin();
  const std::size_t heading = text.rfind(function.is_kernel ? ".entry" : ".func ", place_of(*statement));
  const std::size_t end = std::min(text.find("\n}", place_of(function.statements.back())) + 2, text.size());
  int line = 0;
  for (std::size_t at = text.rfind('\n', heading) + 1; at < end;) {
    const std::size_t next = std::min(text.find('\n', at), end);
    const std::string_view written = text.substr(at, next - at);
    for (; statement != function.statements.end() && place_of(*statement) < next; ++statement)
      line = statement->line;
    at = next + 1;
    const std::string code = single_spaced(written.substr(0, written.find("//")));
    if (code.empty() || code.starts_with(".loc") || code.find("_tmp") < 4 || code.find("func_") < 5) continue;
    const bool is_label = code.ends_with(':');
    const bool is_indented = !is_label && (written.starts_with('\t') || written.starts_with(' '));
    listing.push_back({(is_indented ? "  " : "") + code, is_indented && !code.starts_with('.') ? line : 0});
  }
}

// With the functions that it calls.
std::vector<CodeLine> ptx_listing(const ptx::Program& program, const ptx::Function& kernel) {
  std::vector<CodeLine> listing;
  std::vector<const ptx::Function*> functions{&kernel};
  const auto& all = program.module().functions;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    if (functions[i]->statements.empty()) continue;
    list_function(program.text(), *functions[i], listing);
    for (const ptx::Statement& statement : functions[i]->statements) {
      for (const ptx::Argument& argument : statement.arguments) {
        const auto callee = all.find(argument.name);
        if (callee != all.end() && std::ranges::count(functions, &callee->second) == 0)
          functions.push_back(&callee->second);
      }
    }
  }
  return listing;
}

// nvdisasm names the innermost place first, and then each that it was inlined at.
std::vector<CodeLine> sass_listing(const std::string& disassembler, const Descriptor& cubin,
                                   const SourceMap& sources) {
  std::vector<CodeLine> listing;
  int line = 0;
  bool is_placed = false;
  follow_program(
      {disassembler, "--print-code", "--print-line-info-inline", channel_path(0)},
      [&](std::string_view printed) {
        const std::string text = single_spaced(printed);
        constexpr std::string_view file_mark = "//## File \"";
        constexpr std::string_view line_mark = "\", line ";
        if (const std::size_t end = printed.find(line_mark); text.starts_with(file_mark) && end != nowhere) {
          const std::size_t begin = printed.find('"') + 1;
          const SourceMap::File* file =
              is_placed ? nullptr : sources.find(printed.substr(begin, end - begin));
          if (file != nullptr) line = file->lines_before + number_at(printed.substr(end + line_mark.size()));
          is_placed = is_placed || file != nullptr;
        } else if (text.starts_with(".L_") || (text.starts_with('$') && text.ends_with(':'))) {
          listing.push_back({text});
        } else if (const std::size_t code = text.find("*/ "); text.starts_with("/*") && code != nowhere) {
          listing.push_back(
              {"  " + std::string(trimmed(text.substr(code + 3, text.rfind(';') - code - 3))), line});
          is_placed = false;
        }
      },
      {}, {cubin.number()});
  // The code is padded, and ends in a jump to itself that is never reached.
  while (!listing.empty() && (listing.back().text == "  NOP" || listing.back().text.ends_with(':')))
    listing.pop_back();
  const auto last_label = [&] { return listing.end()[-2].text.substr(0, listing.end()[-2].text.size() - 1); };
  if (listing.size() > 2 && listing.back().text == "  BRA `(" + last_label() + ")")
    listing.resize(listing.size() - 2);
  return listing;
}

KernelCode run_assembler(const ptx::Program& program, const ptx::Function& kernel, int architecture,
                         bool with_listings) {
  KernelCode code;
  if (with_listings) code.ptx = ptx_listing(program, kernel);
  const Toolkit toolkit = find_toolkit();
  if (toolkit.nvcc.empty()) {
    code.why_no_sass =
        "SASS and the register count need NVIDIA's assembler. `warpglass setup --disassembler` downloads it.";
    return code;
  }
  // PTX for a newer GPU does for an older one too, unless it uses what is new.
  std::string text(program.text());
  if (program.module().architecture > architecture) {
    const std::size_t target = text.find("\n.target ") + 1;
    text.replace(target, text.find('\n', target) - target, fmt::format(".target sm_{}", architecture));
  }
  const Descriptor input = file_in_memory(text);
  const Descriptor cubin = file_in_memory();
  const ProgramOutput log =
      run_program({find_program({path_in(parent_folder(real_path(toolkit.nvcc)), "ptxas"), "ptxas"}), "-v",
                   "-lineinfo", fmt::format("-arch=sm_{}", architecture), "-e", std::string(kernel.name),
                   channel_path(0), "-o", channel_path(1)},
                  true, {input.number(), cubin.number()});
  if (!log.succeeded) {
    const std::string_view error =
        std::string_view(log.text).substr(std::min(log.text.find("error"), log.text.size()));
    code.why_no_sass =
        fmt::format("ptxas cannot assemble it for sm_{}: {}", architecture,
                    printable(single_spaced(error.substr(0, std::min<std::size_t>(error.find('\n'), 300)))));
    return code;
  }
  code.registers = number_before(log.text, " registers");
  code.spilled_bytes = number_before(log.text, " bytes spill stores");
  code.stack_bytes = number_before(log.text, " bytes stack frame");
  if (!with_listings) return code;
  if (!toolkit.disassembler.empty()) code.sass = sass_listing(toolkit.disassembler, cubin, program.sources());
  if (code.sass.empty())
    code.why_no_sass = fmt::format(
        "{} `warpglass setup --disassembler` downloads one.",
        toolkit.disassembler.empty()
            ? "SASS needs NVIDIA's disassembler, nvdisasm, and there is none here."
            : printable(toolkit.disassembler) + " cannot read this compiler's code. Remove it, and");
  return code;
}

}  // namespace

KernelCode assemble(const ptx::Program& program, const ptx::Function& kernel, int architecture,
                    bool with_listings) {
  static std::mutex mutex;
  static std::map<std::tuple<std::size_t, std::string, int, bool>, KernelCode> known;
  const std::tuple key{std::hash<std::string_view>()(program.text()), std::string(kernel.name), architecture,
                       with_listings};
  const std::scoped_lock lock(mutex);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  KernelCode code;
  if (const auto failure =
          attempt([&] { code = run_assembler(program, kernel, architecture, with_listings); }))
    code.why_no_sass = failure->message();
  // The user may yet download the tools.
  if (code.why_no_sass.empty() || !with_listings) known.emplace(key, code);
  return code;
}

}  // namespace warpglass::user
