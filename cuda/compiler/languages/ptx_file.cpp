#include <algorithm>
#include <charconv>

#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/starters.hpp"
#include "cuda/compiler/languages/languages.hpp"
#include "cuda/compiler/languages/shared_steps.hpp"
#include "cuda/compiler/messages.hpp"
#include "cuda/compiler/sources.hpp"
#include "cuda/ptx/program.hpp"

namespace warpglass::user {
namespace {

// The user's source is the PTX itself, so each instruction gets its own line in place of any that it had. No
// line moves.
std::string with_own_lines(std::string_view text) {
  const std::string code = code_only(text);
  std::string marked;
  int depth = 0;
  bool in_section = false;
  bool may_start = true;
  for (int number = 1; const std::string_view whole : lines_of(code)) {
    const auto start = static_cast<std::size_t>(whole.data() - code.data());
    const std::size_t indent = whole.find_first_not_of(" \t");
    const std::string_view line =
        indent == nowhere ? "" : whole.substr(indent, whole.find_last_not_of(" \t") + 1 - indent);
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    in_section = in_section || word == ".section";
    if (!line.empty() && !in_section && word != ".loc" && word != ".file") {
      const bool is_instruction =
          depth > 0 && may_start && !line.ends_with(':') && (std::isalpha(line[0]) != 0 || line[0] == '@');
      if (is_instruction) marked += fmt::format("\t.loc 1 {} 0 ", number);
      marked += word == ".target" ? line.substr(0, line.find(", debug")) : text.substr(start, whole.size());
      depth += static_cast<int>(std::ranges::count(line, '{') - std::ranges::count(line, '}'));
      may_start = std::string_view(";:{}").find(line.back()) != nowhere;
    }
    in_section = in_section && !line.ends_with('}');
    marked += '\n';
    ++number;
  }
  return marked + fmt::format(".file 1 \"{}\"\n", file_alias);
}

// A mangled name has the types. Without one, 64 bits are taken for a pointer.
Signature signature_of(std::string_view symbol, const ptx::Function& kernel, const Operation& operation) {
  const std::string name = ptx::source_name(symbol);
  const std::size_t open = name.ends_with(')') ? name.rfind('(') : nowhere;
  const auto types =
      split_list(open != nowhere ? std::string_view(name).substr(open + 1, name.size() - open - 2) : "");
  Signature signature{ptx::short_name(symbol)};
  for (const ptx::Declaration& parameter : kernel.parameters) {
    const std::size_t place = signature.parameters.size();
    std::string type =
        parameter.bytes == 8 ? std::string(operation.takes_picture() ? "void*" : "element*") : "int";
    if (ptx::is_float(parameter.type)) type = parameter.bytes == 8 ? "double" : "float";
    if (open != nowhere && place < types.size()) type = trimmed(types[place]);
    // Compilers number the parameters. Someone who writes PTX may name them.
    const bool is_numbered = parameter.name.find("_param_") != nowhere;
    signature.parameters.push_back(
        {is_numbered ? fmt::format("p{}", place + 1) : std::string(parameter.name), type});
  }
  return signature;
}

// ptxas says "FILE, line 12; error   : TEXT".
Finding error_from_assembler(std::string_view log) {
  const std::string_view first = lines_of(log).empty() ? "" : lines_of(log)[0];
  int line = 0;
  if (const std::size_t at = first.find(", line "); at != nowhere)
    std::from_chars(first.begin() + at + 7, first.end(), line);
  return {
      FindingKind::compile_error,
      fmt::format("It does not assemble{}: {}.", on_line(line),
                  printable(trimmed(first.substr(first.find(" : ") == nowhere ? 0 : first.find(" : ") + 3)))),
      line};
}

// As BlockScope does for CUDA C++.
constexpr std::string_view probe_start = R"(
.reg .b64 %wg_start;
mov.u64 %wg_start, %globaltimer;
)";

constexpr std::string_view probe_end = R"(
{
.reg .pred %wg_p<3>;
.reg .b32 %wg_r<10>;
.reg .b64 %wg_d<4>;
mov.u32 %wg_r0, %tid.z; mov.u32 %wg_r1, %ntid.y; mov.u32 %wg_r2, %tid.y; mad.lo.u32 %wg_r0, %wg_r0, %wg_r1, %wg_r2;
mov.u32 %wg_r1, %ntid.x; mov.u32 %wg_r2, %tid.x; mad.lo.u32 %wg_r0, %wg_r0, %wg_r1, %wg_r2;
mov.u32 %wg_r3, %ctaid.z; mov.u32 %wg_r1, %nctaid.y; mov.u32 %wg_r2, %ctaid.y; mad.lo.u32 %wg_r3, %wg_r3, %wg_r1, %wg_r2;
mov.u32 %wg_r1, %nctaid.x; mov.u32 %wg_r2, %ctaid.x; mad.lo.u32 %wg_r3, %wg_r3, %wg_r1, %wg_r2;
ld.global.u64 %wg_d0, [warpglass_probe];
ld.global.u32 %wg_r4, [warpglass_probe+8];
ld.global.u32 %wg_r5, [warpglass_probe+12];
add.u32 %wg_r3, %wg_r3, %wg_r4;
max.u32 %wg_r5, %wg_r5, 1;
rem.u32 %wg_r6, %wg_r3, %wg_r5;
div.u32 %wg_r3, %wg_r3, %wg_r5;
activemask.b32 %wg_r7;
mov.u32 %wg_r8, %lanemask_lt;
and.b32 %wg_r7, %wg_r7, %wg_r8;
or.b32 %wg_r7, %wg_r7, %wg_r6;
setp.eq.u32 %wg_p0, %wg_r7, 0;
setp.eq.and.u32 %wg_p1, %wg_r0, 0, %wg_p0;
mad.wide.u32 %wg_d1, %wg_r3, 24, %wg_d0;
mov.u64 %wg_d2, %globaltimer;
mov.u32 %wg_r9, %smid;
@%wg_p0 red.max.u64 [%wg_d1+8], %wg_d2;
@%wg_p1 st.u64 [%wg_d1], %wg_start;
@%wg_p1 st.u32 [%wg_d1+16], %wg_r9;
}
)";
static_assert(sizeof(Probe) == 16 && sizeof(ProbeRecord) == 24);

std::string with_ptx_probes(const std::string& text, const std::string& entry) {
  const ptx::Module module = ptx::parse(text, file_alias);
  const std::string code = code_only(text);
  const std::vector<ptx::Statement>& statements = module.functions.at(entry).statements;
  const auto place_of = [&](std::string_view word) {
    return static_cast<std::size_t>(word.data() - text.data());
  };
  const std::size_t heading = code.rfind(".entry", place_of(statements.at(0).word));
  const std::size_t open = code.find('{', heading);
  const std::size_t close = closing_bracket(code, open);
  const std::size_t line = code.rfind('\n', heading) + 1;
  std::vector<Edit> edits{{line, line, ".visible .global .align 8 .b8 warpglass_probe[16];\n"},
                          {open + 1, open + 1, std::string(probe_start)}};
  for (const ptx::Statement& statement : statements) {
    if (!is_listed("ret ret.uni exit", statement.opcode)) continue;
    const std::size_t at = code.find(statement.opcode, place_of(statement.word));
    edits.push_back({at, at + statement.opcode.size(), "bra $wg_end"});
  }
  edits.push_back({close, close, fmt::format("\n$wg_end:{}ret;\n", probe_end)});
  return edited(text, edits);
}

}  // namespace

void build_ptx(Build& build, int gpu) {
  std::string text = with_own_lines(build.source.text);
  ptx::Module module;
  const auto failure = attempt([&] { module = ptx::parse(text, file_alias); });
  // The interpreter is more lenient than a GPU.
  if (!build.toolkit.nvcc.empty()) {
    std::string copy = text;
    const Assembled made = assemble_cubin(build.toolkit, copy, std::max({gpu, module.architecture, 75}));
    if (made.cubin.empty()) build.findings = {error_from_assembler(made.log)};
  }
  if (failure && build.findings.empty())
    build.findings = {{build.toolkit.nvcc.empty() ? FindingKind::compile_error : FindingKind::unchecked,
                       failure->message()}};
  if (!build.findings.empty()) return;

  std::vector<const ptx::Function*> kernels;
  for (const auto& [symbol, function] : module.functions) {
    if (function.is_kernel && function.is_defined) kernels.push_back(&function);
  }
  std::ranges::sort(kernels, {}, [](const ptx::Function* kernel) { return kernel->name.data(); });
  std::vector<Candidate> candidates;
  candidates.reserve(kernels.size());
  for (const ptx::Function* kernel : kernels)
    candidates.push_back(
        {ptx::short_name(kernel->name),
         line_at(text, static_cast<std::size_t>(kernel->name.data() - text.data())),
         [kernel](const Operation& operation) { return signature_of(kernel->name, *kernel, operation); }});
  auto chosen = choose_kernel(build, candidates, [](const Operation& operation) {
    return fmt::format("Give it an .entry with the parameters {}.", kernel_parameters(operation));
  });
  if (!chosen) return;
  build.entry = kernels[chosen->candidate]->name;
  take_ptx(build, std::move(chosen->binding), {text}, gpu);
}

GpuCode build_probed_ptx(const Build& build, int architecture) {
  std::string text = with_ptx_probes(build.modules.at(0).optimised, build.entry);
  const Assembled made = assemble_cubin(build.toolkit, text, architecture);
  if (made.cubin.empty())
    fail(Cause::failed, "The kernel cannot be built with probes: {}.", summary_of_log(made.log));
  return {made.cubin, build.entry};
}

}  // namespace warpglass::user
