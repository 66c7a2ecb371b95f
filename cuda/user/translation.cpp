#include "cuda/user/translation.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/base/text.hpp"
#include "cuda/instrument/shared_declarations.hpp"
#include "cuda/instrument/source_text.hpp"

namespace warpglass::user {
namespace {

using namespace emulator;

constexpr std::string_view spaces = " \t\n\\";

// Just past three of `sign` at `at`, which editors like to space out; `nowhere` if they are not there.
std::size_t past_three(std::string_view code, std::size_t at, char sign) {
  for (int i = 0; i < 3; ++i, ++at) {
    if (at = code.find_first_not_of(spaces, at); at == nowhere || code[at] != sign) return nowhere;
  }
  return at;
}

// Back over the kernel's template arguments, name and namespaces.
std::size_t start_of_callee(std::string_view code, std::size_t chevrons) {
  std::size_t at = chevrons == 0 ? nowhere : code.find_last_not_of(spaces, chevrons - 1);
  for (int depth = 0; at != nowhere && (depth > 0 || code[at] == '>');
       at = at == 0 ? nowhere : code.find_last_not_of(spaces, at - 1))
    depth += static_cast<int>(code[at] == '>') - static_cast<int>(code[at] == '<');
  if (at == nowhere || !is_name_character(code[at])) return nowhere;
  while (at > 0 && (is_name_character(code[at - 1]) ||
                    (code[at - 1] == ':' && (code[at] == ':' || (at > 1 && code[at - 2] == ':')))))
    --at;
  return at;
}

// Null for a header to leave alone, and empty for one to drop.
const char* stand_in_for(std::string_view header, bool standard_too) {
  const std::string_view name = header.substr(header.find_last_of("/\\") + 1);
  if (name == "utils.h" || name == "helper_cuda.h") return standard_too ? "" : "course_utils.hpp";
  if (name.starts_with("reference_calc.")) return standard_too ? "" : "course_reference.hpp";
  if (name == "timer.h") return standard_too ? "" : "course_timer.hpp";
  constexpr std::string_view needless =
      " cuda.h cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h device_functions.h vector_types.h"
      " vector_functions.h math_functions.h cuda_profiler_api.h helper_functions.h compare.h stdafx.h pch.h conio.h ";
  if (needless.find(fmt::format(" {} ", name)) != nowhere || header.starts_with("opencv")) return "";
  constexpr std::string_view standard =
      " stdio.h stdlib.h stdint.h stddef.h math.h string.h assert.h limits.h float.h ";
  return standard_too && (header.find_first_of("./") == nowhere ||
                          standard.find(fmt::format(" {} ", header)) != nowhere)
             ? ""
             : nullptr;
}

std::string with_supplied_headers(std::string_view text, bool for_nvrtc) {
  const std::string code = code_only(text);
  std::vector<Edit> edits;
  for (std::size_t hash = code.find('#'); hash != nowhere; hash = code.find('#', hash + 1)) {
    const std::size_t word = code.find_first_not_of(" \t", hash + 1);
    if (word == nowhere || code.compare(word, 7, "include") != 0) continue;
    const std::size_t open = text.find_first_of("<\"\n", word);
    const std::size_t close =
        open == nowhere || text[open] == '\n' ? nowhere : text.find_first_of(">\"\n", open + 1);
    if (close == nowhere || text[close] == '\n') continue;
    const std::string_view header = text.substr(open + 1, close - open - 1);
    // The emulator lacks these, and many files include them without using them.
    const bool unused = (header.starts_with("thrust/") && code.find("thrust::") == nowhere &&
                         code.find("namespace thrust") == nowhere);
    const char* stand_in = unused ? "" : stand_in_for(header, for_nvrtc);
    if (stand_in != nullptr)
      edits.push_back({hash, close + 1,
                       *stand_in == '\0' ? "" : fmt::format("#include \"cuda/user/include/{}\"", stand_in)});
  }
  return edited(text, edits);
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
        (function.name != "main" && rewrite_launches(whole) == whole &&
         std::ranges::none_of(emptied, is_called)))
      continue;
    if (const std::string_view name = name_before(function.name, nowhere); !name.empty())
      emptied.emplace(name);
    edits.push_back(for_nvrtc ? Edit{function.begin, function.end, " "}
                              : Edit{function.body, function.end, "{ __builtin_trap(); }"});
  }
  return edited(text, edits);
}

// g++ knows nothing of these two limits of CUDA's, so the built code reports what it declares.
std::string with_limit_checks(std::string_view text, const Reading& reading) {
  const std::string code = code_only(text);
  std::vector<Edit> edits;
  for (const Function& function : functions_in(code)) {
    const auto bounds = reading.launch_bounds.find(name_before(function.name, nowhere));
    if (bounds != reading.launch_bounds.end())
      edits.push_back({function.body, function.body + 1,
                       fmt::format("{{ WARPGLASS_CHECK_BOUNDS(__LINE__, {});", bounds->second)});
  }
  for (std::size_t at = find_word(code, "__constant__"); at != nowhere;
       at = find_word(code, "__constant__", at + 1)) {
    const std::size_t begin = code.find_last_of(";}\n", at) + 1;
    const std::size_t end = code.find(';', at);
    const std::string_view declarator =
        std::string_view(code).substr(begin, code.find_first_of("[=;", at) - begin);
    if (end == nowhere || code[begin + declarator.size()] != '[' ||
        declarator.find_first_of("#\\{<") != nowhere || find_word(declarator, "extern") != nowhere)
      continue;
    edits.push_back(
        {end, end + 1,
         fmt::format(
             "; static const bool warpglass_constant_{} = warpglass::module::declare_constant(sizeof {}, __LINE__);",
             at, name_before(declarator, nowhere))});
  }
  std::ranges::sort(edits, {}, &Edit::begin);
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

std::string glue(const Reading& reading) {
  std::string call;
  if (reading.form == Form::course) {
    call =
        "your_rgba_to_greyscale((uchar4*)warpglass::module::host_pixels(), (uchar4*)work.input, "
        "(unsigned char*)work.output, work.height, work.width);";
  } else if (reading.form == Form::kernel && !reading.misfit) {
    std::string names;
    for (const std::string& setting : reading.settings) names += fmt::format("\"{}\", ", setting);
    call = fmt::format(
        "const char* names[] = {{{1}nullptr}};\n"
        "warpglass::module::launch_lone<::{0}>(::{0}, \"{0}\", names, launcher, work);",
        reading.kernel, names);
  } else {
    return "\n";
  }
  std::string freed;
  for (const char* name : {"width", "height", "input", "output", "work", "launch", "launcher", "names"})
    freed += fmt::format("#undef {}\n", name);
  return "\n\n" + freed +
         fmt::format(
             "#line 1 \"the lab's call\"\n"
             "static void warpglass_call(warpglass::Launcher& launcher, const warpglass::Work& work) {{\n{}\n}}\n"
             "static const bool warpglass_offered = warpglass::register_module(0, 0, {{.launch = warpglass_call}});\n",
             call);
}

std::string as_module(std::string_view text, const Reading& reading,
                      const std::function<std::string(std::string_view)>& rewrite) {
  const std::string own =
      reading.form == Form::kernel ? without_host_program(text, false) : std::string(text);
  const std::string code = code_only(own);
  std::string head = "#include \"cuda/user/include/lone.hpp\"\n";
  // The course's utils.h brings these in, and they are slow to compile.
  if (reading.form == Form::course && (find_word(code, "std") != nowhere))
    head += "#include <algorithm>\n#include <cmath>\n#include <iomanip>\n#include <iostream>\n";
  return fmt::format("{}#line 1 \"{}\"\n{}{}", head, file_alias, rewrite(with_supplied_headers(own, false)),
                     glue(reading));
}

}  // namespace

std::string rewrite_launches(std::string_view text) {
  const std::string code = code_only(text);
  std::vector<Edit> edits;
  for (std::size_t open = code.find('<'); open != nowhere; open = code.find('<', open + 1)) {
    const std::size_t inside = past_three(code, open, '<');
    const std::size_t begin = inside == nowhere ? nowhere : start_of_callee(code, open);
    if (begin == nowhere || name_before(code, open) == "operator") continue;
    for (std::size_t close = code.find_first_of(">;", inside); close != nowhere && code[close] == '>';
         close = code.find_first_of(">;", close + 1)) {
      const std::size_t bracket = code.find_first_not_of(spaces, past_three(code, close, '>'));
      if (bracket == nowhere || code[bracket] != '(') continue;
      std::string callee = code.substr(begin, open - begin);
      std::erase_if(callee, [](char c) { return c == '\n' || c == '\\'; });
      const std::size_t first_argument = code.find_first_not_of(spaces, bracket + 1);
      edits.push_back({begin, inside,
                       fmt::format("warpglass::module::ChevronLaunch(\"{}\", __LINE__, ",
                                   callee.substr(0, callee.find_first_of(" \t<")))});
      edits.push_back(
          {close, bracket + 1,
           fmt::format(")([](auto... warpglass_values) WARPGLASS_UNSEEN {{ {}(warpglass_values...); }}{}",
                       callee, first_argument != nowhere && code[first_argument] == ')' ? "" : ", ")});
      open = bracket;
      break;
    }
  }
  return edited(text, edits);
}

std::string for_preprocessor(std::string_view text) {
  return fmt::format("#line 1 \"{}\"\n{}\n", file_alias, with_supplied_headers(text, true));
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

std::string for_emulator(std::string_view text, const Reading& reading) {
  return as_module(text, reading, [&](std::string_view own) {
    return rewrite_launches(rewrite_shared_declarations(with_limit_checks(own, reading)));
  });
}

std::string for_nvcc(std::string_view text, const Reading& reading, bool probed) {
  return as_module(
      text, reading, probed ? with_probes : +[](std::string_view own) { return std::string(own); });
}

std::string for_nvrtc(std::string_view text, bool probed) {
  const std::string own = with_supplied_headers(without_host_program(text, true), true);
  return fmt::format("#include \"cuda/user/include/nvrtc_prelude.cuh\"\n#line 1 \"{}\"\n{}\n", file_alias,
                     probed ? with_probes(own) : own);
}

}  // namespace warpglass::user
