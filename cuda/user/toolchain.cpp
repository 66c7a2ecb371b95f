#include "cuda/user/toolchain.hpp"

#include <future>

#include "core/base/embedded.hpp"
#include "core/base/file_system.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "cuda/instrument/assembly.hpp"
#include "cuda/user/messages.hpp"
#include "cuda/user/nvrtc.hpp"
#include "cuda/user/pasted_characters.hpp"
#include "cuda/user/translation.hpp"
#include "toolchain_settings.hpp"

namespace warpglass::user {
namespace {

using Words = std::vector<std::string>;

// With no GPU, a file is compiled for a recent one, so that no feature is refused for being too new.
constexpr int architecture_without_gpu = 90;

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void put(const std::string& path, std::string_view text) {
  if (const auto failure = attempt([&] { put_file(path, text); }))
    fail(Cause::unavailable, "Cannot write {}: {} Make room, or set TMPDIR to another place.",
         printable(path), failure->message());
}

class Compilers {
 public:
  Compilers(const std::string& folder, const Toolkit& toolkit, const KernelSource& source)
      : folder_(folder), toolkit_(&toolkit), source_(&source) {
    includes_ = {"-I" + folder};
    for (const IncludedFile& file : source.includes) put(path("included/" + file.path), file.text);
    if (!source.includes.empty()) {
      // An #include "../file" needs the folder to be there.
      put(path(fmt::format("included/{}/.keep", source.folder)), "");
      includes_.push_back("-I" + path("included/" + source.folder));
    } else if (!source.folder.empty()) {
      includes_.push_back("-I" + source.folder);
    }
    put(path("expanded.cpp"), for_preprocessor(source.text));
    const Compiled output =
        result_of(gcc() + Words{"-E", "-D__CUDACC__", path("expanded.cpp")}, "expanded.ii");
    // If it fails, a compiler will say why.
    expanded = output.ok() ? own_lines_of(output.code) : source.text;
    reading = read_source(source.text, expanded, find_operation(source.op));
  }

  std::string expanded;
  Reading reading;

  [[nodiscard]] Compiled emulated() const {
    put(path("emulated.cpp"), for_emulator(source_->text, reading));
    return result_of(gcc() + Words{"-O2", "-ffp-contract=off", "-shared", path("emulated.cpp")},
                     "emulated.so");
  }

  [[nodiscard]] Compiled recorded() const {
    put(path("recorded.cpp"), for_emulator(source_->text, reading));
    Compiled assembly =
        result_of(gcc() + Words{WARPGLASS_RECORDED_FLAGS} + Words{"-S", path("recorded.cpp")}, "plain.s");
    if (!assembly.ok()) return assembly;
    put(path("recorded.s"), emulator::mark_sites(assembly.code, file_alias));
    return result_of({toolkit_->cxx, "-shared", path("recorded.s")}, "recorded.so");
  }

  // Nothing where there is no such compiler.
  [[nodiscard]] std::optional<Compiled> with_nvrtc(int architecture, bool probed) const {
    if (reading.form != Form::kernel) return std::nullopt;
    return compile_with_nvrtc(*toolkit_, for_nvrtc(source_->text, probed), reading.kernel, architecture,
                              probed ? includes_ + Words{"-DWARPGLASS_PROBED"} : includes_);
  }

  [[nodiscard]] std::optional<Compiled> with_nvcc(int architecture, bool probed) const {
    if (toolkit_->nvcc.empty()) return std::nullopt;
    Words words = nvcc_for(architecture, probed) +
                  Words{"-shared", "-Xlinker=--wrap=cudaLaunchKernel,--wrap=__cudaLaunchKernel"};
    // The host reads such memory directly, so it really has to wait.
    const std::string& text = source_->text;
    if (text.find("Managed") == std::string::npos && text.find("cudaMallocHost") == std::string::npos &&
        text.find("cudaHostAlloc") == std::string::npos)
      words.emplace_back("-Xlinker=--wrap=cudaDeviceSynchronize");
    return result_of(words, "gpu.so");
  }

  // Only for its opinion, so it stops as early as it can.
  [[nodiscard]] std::optional<Compiled> checked_by_nvcc() const {
    if (toolkit_->nvcc.empty()) return std::nullopt;
    return result_of(
        nvcc_for(architecture_without_gpu, false) + Words{reading.form == Form::course ? "-c" : "-cubin"},
        "gpu.o");
  }

 private:
  [[nodiscard]] std::string path(std::string_view name) const { return fmt::format("{}/{}", folder_, name); }

  [[nodiscard]] Words nvcc_for(int architecture, bool probed) const {
    put(path("gpu.cu"), for_nvcc(source_->text, reading, probed));
    return Words{toolkit_->nvcc,
                 "-ccbin",
                 toolkit_->nvcc_host_cxx,
                 "-std=c++20",
                 "-O2",
                 "-w",
                 fmt::format("-arch=sm_{}", architecture),
                 "-Xcompiler=-fPIC,-fvisibility=hidden,-fpermissive",
                 path("gpu.cu")} +
           (probed ? includes_ + Words{"-DWARPGLASS_PROBED"} : includes_);
  }

  [[nodiscard]] Words gcc() const {
    return Words{toolkit_->cxx,
                 "-std=c++20",
                 "-pipe",
                 "-w",
                 "-fpermissive",
                 "-fwrapv",
                 "-fPIC",
                 "-fvisibility=hidden",
                 "-fmax-errors=20",
                 "-U_FORTIFY_SOURCE",
                 WARPGLASS_EMULATED_FLAGS} +
           includes_;
  }

  [[nodiscard]] Compiled result_of(const Words& command, std::string_view product) const {
    const ProgramOutput output = run_program(command + Words{"-o", path(product)});
    return {output.succeeded ? file_contents(path(product)) : "", output.text};
  }

  std::string folder_;
  const Toolkit* toolkit_;
  const KernelSource* source_;
  Words includes_;
};

// Fails unless the compiler's failure is about the user's file. `on_empty_file` runs that compiler again.
void require_working(std::string_view compiler, const std::string& log, const std::string& text,
                     const std::function<bool()>& on_empty_file) {
  const auto broken = [&](std::string_view evidence) {
    fail(Cause::unavailable, "{} fails on this computer, through no fault of the file: {}.", compiler,
         summary_of_log(evidence));
  };
  if (const std::string_view sign = sign_of_broken_toolchain(log); !sign.empty()) broken(sign);
  if (compile_errors(log, text).front().line == 0 && (log.empty() || !on_empty_file())) broken(log);
}

// NVRTC has no standard library and takes no host code, so its refusal counts only if g++ refuses the same
// line.
bool gcc_agrees(const Findings& gcc_errors, const Findings& nvrtc_errors) {
  return !gcc_errors.empty() && gcc_errors[0].line != 0 && gcc_errors[0].line == nvrtc_errors[0].line;
}

void blame_pasted_characters(Findings& errors, std::string_view text, const Compiled& emulated) {
  if (Findings pasted = pasted_characters(text); !pasted.empty()) {
    errors = std::move(pasted);
  } else if (!emulated.ok()) {
    errors.front().message += pasted_character_in_log(emulated.log);
  }
}

}  // namespace

void describe_build(Variant& variant, const Build& build) {
  variant.op = build.source.op;
  variant.name = users_variant;
  variant.text = build.source.text;
  variant.isolated = true;
  variant.own_launch = build.form == Form::course;
  variant.output_pixel_bytes = build.form == Form::course ? 1 : 4;
  variant.spec.kind = Kind::rung;
  variant.spec.best_emulated = false;
  variant.spec.nested = false;
  if (build.form != Form::rung) variant.spec.lesson = "Your kernel, as last run.";
}

BuildFolder::BuildFolder(std::string folder) : folder_(std::move(folder)) {
  if (const auto failure = attempt([&] { make_private_folder(folder_); }))
    fail(Cause::unavailable, "Cannot make the folder {}: {} Set TMPDIR to another place.", folder_,
         failure->message());
  const auto failure = attempt([&] {
    for (const std::string& name : embedded_names("headers/"))
      put(folder_ + "/" + name, embedded_file("headers/" + name));
    // Copies of earlier releases' rungs include these from here.
    for (const char* name : {"gaussian", "merge_network", "plane", "totals"})
      put(fmt::format("{}/core/ops/{}.hpp", folder_, name),
          fmt::format("#include \"core/operations/{}.hpp\"\n", name));
  });
  if (!failure) return;
  remove_all(folder_);
  throw Failure(*failure);
}

BuildFolder::~BuildFolder() { remove_all(folder_); }

Build BuildFolder::build(Build build, int gpu) const {
  const std::string& text = build.source.text;
  const Compilers compilers(folder_, build.toolkit, build.source);
  build.form = compilers.reading.form;
  build.expanded = compilers.expanded;
  if (build.form == Form::course) build.source.op = "gray";
  const auto with_nvcc = [&](const Compilers& on) {
    return gpu != 0 ? on.with_nvcc(gpu, false) : on.checked_by_nvcc();
  };
  auto emulating = std::async(std::launch::async, [&] { return compilers.emulated(); });
  auto recording = std::async(std::launch::async, [&] { return compilers.recorded(); });
  // g++ alone would let a kernel call a host function, or declare more memory than a GPU has.
  std::optional<Compiled> cuda = compilers.with_nvrtc(gpu != 0 ? gpu : architecture_without_gpu, false);
  const bool tried_nvrtc = cuda.has_value();
  if (!tried_nvrtc) cuda = with_nvcc(compilers);
  Compiled emulated = emulating.get();
  Compiled recorded = recording.get();
  const bool emulates = emulated.ok() && recorded.ok();
  const std::string& gcc_log = emulated.ok() ? recorded.log : emulated.log;
  const Findings gcc_errors = emulates ? Findings{} : compile_errors(gcc_log, text);
  if (tried_nvrtc && !cuda->ok() && !gcc_agrees(gcc_errors, compile_errors(cuda->log, text)))
    cuda = with_nvcc(compilers);

  const KernelSource nothing{"", build.source.op};
  const Compilers empty(folder_, build.toolkit, nothing);
  if (!emulates)
    require_working("g++", gcc_log, text, [&] { return empty.emulated().ok() && empty.recorded().ok(); });
  if (cuda && !cuda->ok()) {
    require_working("The CUDA compiler", cuda->log, text,
                    [&] { return with_nvcc(empty).value_or(Compiled{}).ok(); });
    build.findings = compile_errors(cuda->log, text);
    if (lacks_cuda_header(build.findings.front()))
      fail(Cause::unavailable, "The CUDA Toolkit here lacks a header: {}.", summary_of_log(cuda->log));
  } else if (!cuda && !emulates) {
    build.findings = certain_errors(gcc_errors, text);
  }

  if (!build.findings.empty()) {
    blame_pasted_characters(build.findings, text, emulated);
  } else if (compilers.reading.misfit) {
    build.findings = {*compilers.reading.misfit};
  } else if (emulates) {
    build.emulated = std::move(emulated.code);
    build.recorded = std::move(recorded.code);
  }
  if (!build.findings.empty()) return build;
  if (cuda && gpu != 0) build.gpu = {std::move(cuda->code), cuda->entry};
  if (!emulates) {
    const Fallback with_cuda = gpu != 0 ? Fallback::runs_on_gpu : Fallback::compiles_as_cuda;
    build.findings = {emulator_gap(gcc_errors.front(), text, cuda ? with_cuda : Fallback::none)};
  }
  return build;
}

GpuCode BuildFolder::build_probed(const Build& build, int architecture) const {
  const Compilers compilers(folder_, build.toolkit, build.source);
  const auto probed = build.gpu.entry.empty() ? compilers.with_nvcc(architecture, true)
                                              : compilers.with_nvrtc(architecture, true);
  if (!probed || !probed->ok())
    fail(Cause::failed, "The kernel cannot be built with probes. {}",
         compile_errors(probed ? probed->log : "", build.source.text).front().message);
  return {probed->code, probed->entry};
}

}  // namespace warpglass::user
