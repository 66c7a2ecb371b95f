#include "cuda/compiler/sources.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "cuda/compiler/cuda_names.hpp"

namespace warpglass::user {
namespace {

constexpr std::string_view spaces = " \t\n\\";

// Just past three of `sign` at `at`, which editors like to space out; `nowhere` if they are not there.
std::size_t past_three(std::string_view code, std::size_t at, char sign) {
  for (int i = 0; i < 3; ++i, ++at) {
    if (at = code.find_first_not_of(spaces, at); at == nowhere || code[at] != sign) return nowhere;
  }
  return at;
}

bool launches_kernel(std::string_view code) {
  for (std::size_t at = code.find('<'); at != nowhere; at = code.find('<', at + 1)) {
    if (past_three(code, at, '<') != nowhere && name_before(code, at) != "operator") return true;
  }
  return false;
}

// Visual Studio writes `<< <` and `>> >`, which NVIDIA's compilers take and clang does not.
std::string with_tight_chevrons(std::string_view text) {
  const std::string code = code_only(text);
  std::vector<Edit> edits;
  for (std::size_t open = code.find('<'); open != nowhere; open = code.find('<', open + 1)) {
    const std::size_t inside = past_three(code, open, '<');
    if (inside == nowhere || name_before(code, open) == "operator") continue;
    std::size_t close = code.find_first_of(">;", inside);
    while (close != nowhere && code[close] == '>' && past_three(code, close, '>') == nowhere)
      close = code.find_first_of(">;", close + 1);
    if (close == nowhere || code[close] != '>') continue;
    edits.insert(edits.end(), {{open, inside, "<<<"}, {close, past_three(code, close, '>'), ">>>"}});
  }
  return edited(text, edits);
}

// Null for a header to leave alone, and empty for one to drop.
const char* stand_in_for(std::string_view header, Compiler compiler, std::string_view code) {
  const std::string_view name = header.substr(header.find_last_of("/\\") + 1);
  const bool bare = compiler == Compiler::nvrtc;
  if (name == "utils.h" || name == "helper_cuda.h") return bare ? "" : "course_utils.hpp";
  if (name.starts_with("reference_calc.")) return bare ? "" : "course_reference.hpp";
  if (name == "timer.h") return bare ? "" : "course_timer.hpp";
  // Many files include Thrust without using it, and it takes seconds to compile.
  const bool unused = header.starts_with("thrust/") && code.find("thrust::") == nowhere &&
                      code.find("namespace thrust") == nowhere;
  if (unused || header.starts_with("opencv") ||
      is_listed("helper_functions.h compare.h stdafx.h pch.h conio.h cuda_profiler_api.h", name))
    return "";
  if (compiler == Compiler::nvcc) return nullptr;
  if (is_listed(
          "cuda.h cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h device_functions.h vector_types.h vector_functions.h math_functions.h",
          name))
    return "";
  // A toolkit's headers may lie on the search path, and they clash with ours.
  if (compiler == Compiler::clang) return is_cuda_header(header) ? "needs_toolkit.cuh" : nullptr;
  const bool standard =
      header.find_first_of("./") == nowhere ||
      is_listed("stdio.h stdlib.h stdint.h stddef.h math.h string.h assert.h limits.h float.h", header);
  return standard || is_cuda_header(header) ? "" : nullptr;
}

// A lone kernel may come with a program around it, which the lab has no use for: main(), the functions that
// launch kernels, and their callers. Only their bodies go, except for NVRTC, which takes no host functions.
std::string without_host_program(std::string_view text, bool for_nvrtc) {
  const std::string code = code_only(text);
  std::vector<Edit> edits;
  std::set<std::string> emptied;
  for (const Function& function : functions_in(code)) {
    const std::string_view whole =
        std::string_view(code).substr(function.begin, function.end - function.begin);
    const auto is_called = [&](const std::string& name) { return find_word(whole, name) != nowhere; };
    if (function.is_kernel || find_word(whole, "__device__") != nowhere ||
        (function.signature.name != "main" && !launches_kernel(whole) &&
         std::ranges::none_of(emptied, is_called)))
      continue;
    if (const std::string_view name = name_before(function.signature.name, nowhere); !name.empty())
      emptied.emplace(name);
    edits.push_back(for_nvrtc ? Edit{function.begin, function.end, " "}
                              : Edit{function.body, function.end, "{ __builtin_trap(); }"});
  }
  return edited(text, edits);
}

std::string with_probes(std::string_view text) {
  std::vector<Edit> edits;
  for (const Function& function : functions_in(code_only(text))) {
    if (function.is_kernel)
      edits.push_back({function.body, function.body + 1, "{ const warpglass::BlockScope warpglass_scope;"});
  }
  return edited(text, edits);
}

std::string lab_call(std::string_view statements) {
  std::string freed;
  for (const char* name : {"width", "height", "input", "output", "work", "launch", "launcher", "bytes"})
    freed += fmt::format("#undef {}\n", name);
  return freed +
         "#line 1 \"the lab's call\"\n"
         "static void warpglass_call(warpglass::Launcher& launcher, const warpglass::Work& work) {\n" +
         std::string(statements) +
         "\n}\n"
         "static const bool warpglass_offered = warpglass::register_module(0, 0, {.launch = warpglass_call});\n";
}

std::string include_of(std::string_view own_header) {
  return fmt::format("#include \"cuda/compiler/include/{}\"\n", own_header);
}

}  // namespace

std::string source_for(Compiler compiler, std::string_view text, const Reading& reading, bool probed) {
  const bool lone = reading.form == Form::kernel;
  std::string own = lone ? without_host_program(text, compiler == Compiler::nvrtc) : std::string(text);
  if (probed) own = with_probes(own);
  if (compiler == Compiler::clang) own = with_tight_chevrons(own);
  std::string head = include_of(lone ? "c_headers.hpp" : "module.hpp");
  if (compiler == Compiler::nvrtc) head = include_of("nvrtc_prelude.cuh");
  if (probed) head += include_of("block_scope.cuh");
  // The course's utils.h brings these in, and they are slow to compile.
  if (reading.form == Form::course && find_word(code_only(own), "std") != nowhere)
    head += "#include <algorithm>\n#include <cmath>\n#include <iomanip>\n#include <iostream>\n";
  std::string tail = reading.form == Form::function ? lab_call(reading.call) : "";
  if (reading.form == Form::course)
    tail = lab_call(
        "your_rgba_to_greyscale((uchar4*)warpglass::module::host_pixels(), (uchar4*)work.input, "
        "(unsigned char*)work.output, work.height, work.width);");
  // A static kernel that nothing uses would be left out.
  if (lone && !reading.misfit && compiler != Compiler::nvrtc)
    tail = fmt::format("#line 1 \"the lab's call\"\nvoid* warpglass_kernel() {{ return (void*)&::{}; }}\n",
                       reading.kernel);
  return fmt::format("{}#line 1 \"{}\"\n{}\n\n{}", head, file_alias, own, tail);
}

std::string source_for_preprocessor(std::string_view text) {
  return fmt::format("#line 1 \"{}\"\n{}\n", file_alias, text);
}

std::string own_lines_of(std::string_view preprocessed) {
  std::string own;
  int lines = 0;
  bool is_own = false;
  for (const auto part : std::views::split(preprocessed, '\n')) {
    const std::string_view line(part.begin(), part.end());
    // # 12 "kernel.cu"
    if (const auto words = line.starts_with("# ") ? words_of(line) : std::vector<std::string_view>{};
        words.size() >= 3) {
      is_own = words[2] == fmt::format("\"{}\"", file_alias);
      for (const double next = parse_number(words[1]).value_or(0); is_own && lines + 1 < std::min(next, 1e6);
           ++lines)
        own += '\n';
    } else if (is_own) {
      own.append(line) += '\n';
      ++lines;
    }
  }
  return own;
}

std::vector<IncludedFile> supplied_headers(Compiler compiler, std::string_view text) {
  const std::string code = code_only(text);
  std::vector<IncludedFile> headers;
  for (const std::string_view header : included_names(text)) {
    if (const char* stand_in = stand_in_for(header, compiler, code))
      headers.push_back({std::string(header), *stand_in == '\0' ? "" : include_of(stand_in)});
  }
  return headers;
}

std::vector<std::string_view> included_names(std::string_view text) {
  const std::string code = code_only(text);
  std::vector<std::string_view> headers;
  for (std::size_t hash = code.find('#'); hash != nowhere; hash = code.find('#', hash + 1)) {
    const std::size_t word = code.find_first_not_of(" \t", hash + 1);
    if (word == nowhere || code.compare(word, 7, "include") != 0) continue;
    const std::size_t open = text.find_first_of("<\"\n", word);
    const std::size_t close =
        open == nowhere || text[open] == '\n' ? nowhere : text.find_first_of(">\"\n", open + 1);
    if (close == nowhere || text[close] == '\n') continue;
    headers.push_back(text.substr(open + 1, close - open - 1));
  }
  return headers;
}

}  // namespace warpglass::user
