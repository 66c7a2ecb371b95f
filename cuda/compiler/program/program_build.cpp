#include "cuda/compiler/program/program_build.hpp"

#include <future>
#include <ranges>
#include <set>

#include "core/base/dynamic_library.hpp"
#include "core/base/embedded.hpp"
#include "core/base/file_system.hpp"
#include "core/base/process.hpp"
#include "core/base/source_text.hpp"
#include "core/base/text.hpp"
#include "core/run/grading/kernel_file.hpp"
#include "cuda/compiler/compilers.hpp"
#include "cuda/compiler/cuda_names.hpp"
#include "cuda/compiler/messages.hpp"
#include "cuda/compiler/pasted_characters.hpp"
#include "cuda/compiler/program/own_files.hpp"

namespace warpglass::user {
namespace {

// For a newer one, CUB would choose instructions that the interpreter lacks.
constexpr int usual_architecture = 80;
constexpr int newest_architecture = 90;

constexpr std::string_view wrapped_always = "exit _exit quick_exit";
constexpr std::string_view wrapped_for_stand_in =
    "malloc calloc realloc free _Znwm _Znam _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm";
constexpr std::string_view wrapped_for_gpu =
    "__cudaPushCallConfiguration __cudaLaunchKernel cudaLaunchKernel cudaLaunchCooperativeKernel cudaLaunchKernelExC cudaGraphLaunch cudaMemcpy cudaMemcpyAsync "
    "cudaMemcpy2D cudaMemcpy2DAsync cudaMemcpy2DToArray cudaMemcpyToSymbol cudaMemcpyFromSymbol cudaMemset cudaMemsetAsync cudaMalloc cudaMallocManaged cudaDeviceReset";

// By how their functions' names start.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> libraries{{
    {"cublasLt", "libcublasLt.so.13 libcublasLt.so.12"},
    {"cublas", "libcublas.so.13 libcublas.so.12"},
    {"curand", "libcurand.so.10"},
    {"cufft", "libcufft.so.12 libcufft.so.11"},
    {"cusparse", "libcusparse.so.12"},
    {"cusolver", "libcusolver.so.12 libcusolver.so.11"},
    {"cudnn", "libcudnn.so.9"},
    {"cu", "libcuda.so.1"},
}};

std::string wrapping(std::string_view names) {
  std::string option =
      "-Xlinker=--no-demangle,--unresolved-symbols=ignore-in-shared-libs,--warn-unresolved-symbols";
  for (const std::string_view list : {wrapped_always, names}) {
    for (const std::string_view name : words_of(list)) option += fmt::format(",--wrap={}", name);
  }
  return option;
}

std::set<std::string> undefined_in(std::string_view log) {
  constexpr std::string_view start = "undefined reference to `";
  std::set<std::string> names;
  for (std::size_t at = 0; (at = log.find(start, at)) != nowhere;) {
    at += start.size();
    const std::string_view name = log.substr(at, log.find('\'', at) - at);
    if (!name.starts_with("_ZN9warpglass6module")) names.emplace(name);  // the child process has these
  }
  return names;
}

std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text)
    literal +=
        c < ' ' || c == '"' || c == '\\' ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
  return literal + '"';
}

class ProgramBuilder {
 public:
  ProgramBuilder(std::string folder, Build& build, int gpu)
      : folder_(std::move(folder)), build_(&build), gpu_(gpu) {}

  void run() {
    Build& build = *build_;
    if (build.toolkit.nvcc.empty())
      fail(Cause::unavailable, "A whole program needs a CUDA compiler, which `warpglass setup` downloads.");
    gather_files();
    auto support = std::async(std::launch::async, [&] { return compile_support(false); });
    for (const Unit& unit : units_) {
      if (!compile(unit)) return;
    }
    objects_.push_back(support.get());
    if (!link_with_stand_in() || gpu_ == 0) return;
    objects_.back() = compile_support(true);
    link_for_gpu();
  }

 private:
  struct Unit {
    std::string copy;
    std::string folder;  // of the original
  };

  struct Dialect {
    const char* standard = "-std=c++17";
    int architecture = usual_architecture;
    const char* host_optimisation = "-O1";
  };

  [[nodiscard]] std::string path(std::string_view name) const { return path_in(folder_, name); }
  [[nodiscard]] Words nvcc() const { return {build_->toolkit.nvcc, "-ccbin", build_->toolkit.nvcc_host_cxx}; }
  [[nodiscard]] bool uses_openmp() const { return build_->all_text.find("<omp.h>") != nowhere; }

  void gather_files() {
    const KernelSource& source = build_->source;
    main_folder_ = source.includes.empty() ? source.folder : path("included/" + source.folder);
    if (main_folder_.empty()) main_folder_ = path("unit0");
    const auto add = [&](const std::string& name, const std::string& text, const std::string& extension,
                         const std::string& folder) {
      const Unit& unit = units_.emplace_back(
          Unit{path(fmt::format("unit{0}/unit{0}{1}", units_.size(), extension)), folder});
      put_build_file(unit.copy, fmt::format("#line 1 {}\n{}\n", c_string(name), text));
      add_own_file(*build_, name, text, main_folder_);
    };
    add(source.name, source.text, ".cu", main_folder_);
    for (const std::string& file : source.linked_files)
      add(file, read_kernel_file(file).text, lower_case(file_extension(file)),
          parent_folder(absolute_path(file)));
  }

  [[nodiscard]] std::string compile_support(bool for_gpu) const {
    const std::string stem = path(for_gpu ? "gpu_support" : "support");
    put_build_file(stem + ".cpp", fmt::format("#include \"cuda/compiler/include/program_{}.hpp\"\n",
                                              for_gpu ? "on_gpu" : "on_stand_in"));
    const ProgramOutput output =
        run_program(nvcc() + Words{"-std=c++20", "-w", "-I" + folder_, "-Xcompiler=-fPIC,-fvisibility=hidden",
                                   "-c", stem + ".cpp", "-o", stem + ".o"});
    if (!output.succeeded) fail_as_broken("The CUDA compiler", output.text);
    return stem + ".o";
  }

  [[nodiscard]] Words command_for(const Unit& unit, Dialect dialect) const {
    Words command = nvcc() + Words{unit.copy, "-I" + unit.folder, "-I" + main_folder_,
                                   "-Xcompiler=-idirafter," + path("cuda/compiler/include/libraries")};
    if (!unit.copy.ends_with(".c")) command.emplace_back(dialect.standard);
    if (uses_openmp()) command.emplace_back("-Xcompiler=-fopenmp");
    if (!unit.copy.ends_with(".cu")) return command;
    if (build_->all_text.find("--fmad=false") != nowhere) command.emplace_back("--fmad=false");
    return command + Words{"--extended-lambda", "--expt-relaxed-constexpr",
                           fmt::format("-arch=compute_{}", dialect.architecture)};
  }

  // Every call that host code makes stays a call of its own, so that the stack tells its line.
  [[nodiscard]] ProgramOutput compile_object(const Unit& unit, Dialect dialect) const {
    Words command =
        command_for(unit, dialect) +
        Words{fmt::format("-Xcompiler={},-g1,-fPIC,-fvisibility=hidden,-fno-inline,-U_FORTIFY_SOURCE",
                          dialect.host_optimisation),
              "-w", "-c", "-o", unit.copy + ".o"};
    if (unit.copy.ends_with(".cu"))
      command =
          command + Words{"-lineinfo", fmt::format("-code=sm_{}", gpu_ != 0 ? gpu_ : newest_architecture),
                          "--keep", "--keep-dir", parent_folder(unit.copy)};
    return run_program(command);
  }

  // nvcc does not optimise host code by itself, and then a missing return does no harm. Since version 13, GCC
  // has to be told so.
  [[nodiscard]] const char* options_for_missing_return() const {
    const bool is_known =
        run_program({build_->toolkit.nvcc_host_cxx, "-fno-unreachable-traps", "-E", "-xc++", "/dev/null"})
            .succeeded;
    return is_known ? "-O0,-fno-unreachable-traps" : "-O0";
  }

  // Returns whether it compiles.
  bool compile(const Unit& unit) {
    const bool is_cuda = unit.copy.ends_with(".cu");
    // A library's kernels are never watched.
    const bool needs_debug = is_cuda && find_word(code_only(build_->all_text), "__global__") != nowhere;
    const auto both_builds = [&](Dialect dialect) {
      auto debugging = std::async(std::launch::async, [&] {
        return needs_debug ? run_program(command_for(unit, dialect) +
                                         Words{"-G", "--diag-warn=175", "-ptx", "-o", unit.copy + ".debug"})
                           : ProgramOutput{true, ""};
      });
      ProgramOutput object = compile_object(unit, dialect);
      ProgramOutput debug = debugging.get();
      if (object.succeeded && debug.text.find("missing return statement") != nowhere) {
        dialect.host_optimisation = options_for_missing_return();
        object = compile_object(unit, dialect);
      }
      return object.succeeded ? debug : object;
    };
    const int newest = gpu_ != 0 ? std::min(gpu_, newest_architecture) : newest_architecture;
    ProgramOutput output = both_builds({.architecture = std::min(usual_architecture, newest)});
    if (!output.succeeded) {
      if (ProgramOutput newer = both_builds({"-std=c++20", newest}); newer.succeeded)
        output = std::move(newer);
    }
    const std::string log = with_one_file(output.text, build_->sources);
    if (!output.succeeded) {
      explain_errors(log);
      return false;
    }
    objects_.push_back(unit.copy + ".o");
    if (is_cuda)
      modules_.push_back(
          {file_contents(with_extension(unit.copy, ".ptx")), file_contents(unit.copy + ".debug")});
    std::ranges::copy(source_flaws_in(log), std::back_inserter(build_->source_flaws));
    return true;
  }

  void explain_errors(const std::string& log) {
    if (const std::string_view sign = sign_of_broken_toolchain(log); !sign.empty() || log.empty())
      fail_as_broken("The CUDA compiler", sign);
    Findings& errors = build_->findings = compile_errors(log, build_->all_text);
    if (lacks_cuda_header(errors.front()))
      fail(Cause::unavailable, "The CUDA Toolkit here lacks a header: {}.", summary_of_log(log));
    // Our own headers of these two declare only a part.
    if (const std::string& first = errors.front().message;
        first.find("is undefined") != nowhere &&
        (lower_case(first).find("\"cublas") != nowhere || lower_case(first).find("\"curand") != nowhere) &&
        !file_status(path_in(parent_folder(real_path(build_->toolkit.nvcc)), "../include/cublas_v2.h"))
             .exists)
      fail(Cause::unavailable,
           "The CUDA Toolkit here has no headers of cuBLAS and cuRAND, and Warpglass's own lack a name: {}.",
           summary_of_log(log));
    if (log.find("separate compilation mode") != nowhere ||
        (log.find("Unresolved extern function") != nowhere && units_.size() > 1)) {
      errors = {
          {FindingKind::unchecked,
           "It needs device code that is linked (-rdc), as for kernels that launch kernels, or that call functions of other files. Warpglass cannot run that.",
           errors[0].line}};
    } else if (Findings pasted = pasted_characters(build_->source.text); !pasted.empty()) {
      errors = std::move(pasted);
    }
    localise(errors, build_->sources);
  }

  [[nodiscard]] ProgramOutput link(const Words& more, const char* result) const {
    const ProgramOutput output =
        run_program(nvcc() + Words{"-shared", "--no-device-link", "-o", path(result)} + objects_ + more +
                    (uses_openmp() ? Words{"-lgomp"} : Words{}));
    if (!output.succeeded && output.text.find("multiple definition") == nowhere)
      fail_as_broken("The linker", output.text);
    return output;
  }

  // Returns whether the program defines all of its own functions, and each once.
  bool link_with_stand_in() {
    put_build_file(path(stand_in_library), embedded_file(stand_in_library));
    const Words options{"-cudart=none", "-cudadevrt=none", path(stand_in_library),
                        wrapping(wrapped_for_stand_in)};
    const ProgramOutput output = link(options, "host.so");
    if (!output.succeeded)
      build_->findings = {{FindingKind::compile_error,
                           "It does not link: two of its files define the same name. " +
                               printable(last_line(output.text.substr(0, output.text.find("; "))))}};
    // A call that the stand-in lacks matters only if it is made.
    std::string stubs;
    for (const std::string& name : undefined_in(output.text)) {
      if (name == "main") {
        build_->findings.push_back(
            {FindingKind::compile_error,
             "It has no main(), so it is not a whole program. To judge a kernel by itself, use `warpglass check`."});
      } else if (!may_be_cuda(name) && !name.starts_with("cu")) {
        build_->findings.push_back(never_defined(demangled(name), 0));
      }
      stubs += fmt::format("void {0}(void) {{ warpglass_lacks(\"{0}\"); }}\n", name);
    }
    if (!build_->findings.empty()) return false;
    if (!stubs.empty()) {
      put_build_file(path("stubs.c"), "void warpglass_lacks(const char*);\n" + stubs);
      static_cast<void>(
          link(Words{path("stubs.c"), "-w", "-Xcompiler=-fPIC,-fvisibility=hidden"} + options, "host.so"));
    }
    build_->host_code = file_contents(path("host.so"));
    build_->modules = std::move(modules_);
    return true;
  }

  // NVIDIA's libraries are loaded before it, by name.
  void link_for_gpu() {
    std::set<std::string_view> needed;
    for (const std::string& name : undefined_in(link({wrapping(wrapped_for_gpu)}, "gpu.so").text)) {
      const auto* const library =
          std::ranges::find_if(libraries, [&](const auto& each) { return name.starts_with(each.first); });
      if (library != libraries.end()) needed.insert(library->second);
    }
    for (const std::string_view names : needed) build_->gpu_libraries.emplace_back(names);
    build_->gpu = {file_contents(path("gpu.so"))};
  }

  std::string folder_;
  Build* build_;
  int gpu_;
  std::string main_folder_;
  std::vector<Unit> units_;
  Words objects_;
  std::vector<PtxBuilds> modules_;
};

}  // namespace

void build_program(const std::string& folder, Build& build, int gpu) {
  ProgramBuilder(folder, build, gpu).run();
}

}  // namespace warpglass::user
