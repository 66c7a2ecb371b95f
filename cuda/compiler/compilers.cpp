#include "cuda/compiler/compilers.hpp"

#include <future>

#include "core/base/embedded.hpp"
#include "core/base/file_system.hpp"
#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "toolchain_settings.hpp"

namespace warpglass::user {
namespace {

// Supplied headers lie this deep, for a file that includes "../../utils.h".
constexpr std::string_view nesting = "/a/b/c/d";
constexpr std::size_t most_steps_up = 4;

std::string headers_folder(Compiler compiler) {
  return fmt::format("supplied{}{}", static_cast<int>(compiler), nesting);
}

bool stays_in_folder(std::string_view header) {
  for (std::size_t up = 0; up < most_steps_up && header.starts_with("../"); ++up) header.remove_prefix(3);
  return !header.empty() && !header.starts_with('/') && !header.ends_with('/') && header.size() < 200 &&
         header.find("../") == std::string_view::npos && !header.ends_with('.');
}

// Every call that host code makes stays a call of its own, so that the stack tells its line.
const Words& host_options() {
  static const Words options{"-O1", "-g1", "-fPIC", "-fvisibility=hidden", "-fno-inline", "-U_FORTIFY_SOURCE",
                             "-w"};
  return options;
}

}  // namespace

void put_build_file(const std::string& path, std::string_view text) {
  if (const auto failure = attempt([&] { put_file(path, text); }))
    fail(Cause::unavailable, "Cannot write {}: {} Make room, or set TMPDIR to another place.",
         printable(path), failure->message());
}

Compilers::Compilers(std::string folder, const Toolkit& toolkit, const KernelSource& source)
    : folder_(std::move(folder)), toolkit_(&toolkit), source_(&source) {
  for (const IncludedFile& file : source.includes) put_build_file(path("included/" + file.path), file.text);
  if (!source.includes.empty()) {
    // An #include "../file" needs the folder to be there.
    put_build_file(path(fmt::format("included/{}/.keep", source.folder)), "");
    own_includes_ = {"-I" + path("included/" + source.folder)};
  } else if (!source.folder.empty()) {
    own_includes_ = {"-I" + source.folder};
  }
  for (const Compiler compiler : {Compiler::nvrtc, toolkit.nvcc.empty() ? Compiler::clang : Compiler::nvcc}) {
    put_build_file(path(headers_folder(compiler) + "/.keep"), "");
    for (const IncludedFile& header : supplied_headers(compiler, source.text)) {
      if (stays_in_folder(header.path))
        put_build_file(path(headers_folder(compiler) + "/" + header.path), header.text);
    }
  }
  put_build_file(path("expanded.cpp"), source_for_preprocessor(source.text));
  const ProgramOutput output = run_program(Words{toolkit.cxx, "-std=c++20", "-w", "-E", "-D__CUDACC__",
                                                 path("expanded.cpp"), "-o", path("expanded.ii")} +
                                           includes_for(Compiler::nvrtc));
  preprocessor_log = output.text;
  // If it fails, a compiler will say why.
  reading =
      read_source(source, output.succeeded ? own_lines_of(file_contents(path("expanded.ii"))) : source.text);
}

Words Compilers::includes_for(Compiler compiler) const {
  return Words{"-I" + path(headers_folder(compiler)), "-I" + folder_} + own_includes_;
}

Compiled Compilers::with_nvcc(Product product, int architecture, const std::string& stem,
                              const Words& options) const {
  Words command = Words{toolkit_->nvcc, "-ccbin", toolkit_->nvcc_host_cxx, stem + ".cu"} + options;
  if (product == Product::debug) {
    const ProgramOutput output = run_program(command + Words{"-ptx", "-o", stem + ".ptx"});
    return {output.succeeded ? file_contents(stem + ".ptx") : "", output.text};
  }
  if (reading.form != Form::kernel)
    command = command + Words{"-Xcompiler=-fpermissive," + joined(host_options(), ",")};
  // It leaves its PTX among its temporary files.
  const ProgramOutput output = run_program(command + Words{reading.form == Form::kernel ? "-cubin" : "-c",
                                                           fmt::format("-code=sm_{}", architecture), "--keep",
                                                           "--keep-dir", folder_, "-o", stem + ".binary"});
  if (!output.succeeded) return {"", output.text};
  return {file_contents(stem + ".ptx"), output.text, file_contents(stem + ".binary")};
}

Compiled Compilers::with_clang(Product product, const std::string& stem, const Words& options) const {
  const Words command = Words{toolkit_->clang,   WARPGLASS_CLANG_FLAGS,
                              "-include",        path("cuda/compiler/include/without_toolkit.cuh"),
                              "-Wno-everything", "-Warray-bounds",
                              stem + ".cu"} +
                        options;
  std::future<ProgramOutput> host;
  if (product != Product::debug && reading.form != Form::kernel) {
    // The newer way to register kernels takes a linker of clang's own. Any file will do for the GPU's code.
    const bool is_old = run_program({toolkit_->clang, "-dumpversion"}).text.starts_with("14.");
    host = std::async(std::launch::async, run_program,
                      command + host_options() + (is_old ? Words{} : Words{"--no-offload-new-driver"}) +
                          Words{"--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                                stem + ".cu", "-c", "-o", stem + ".binary"},
                      true, std::vector<int>{});
  }
  const ProgramOutput output = run_program(
      command + (product == Product::debug ? Words{"-O0", "-g"} : Words{"-O2", "-gline-directives-only"}) +
      Words{"--cuda-device-only", "-Xclang", "-target-feature", "-Xclang", "+ptx64", "-S", "-o",
            stem + ".ptx"});
  if (!output.succeeded) return {"", output.text};
  if (!host.valid()) return {file_contents(stem + ".ptx"), output.text};
  if (const ProgramOutput for_host = host.get(); !for_host.succeeded) return {"", for_host.text};
  return {file_contents(stem + ".ptx"), output.text, file_contents(stem + ".binary")};
}

Compiled Compilers::compile(Compiler compiler, Product product, int architecture) const {
  const bool debug = product == Product::debug;
  const std::string text = source_for(compiler, source_->text, reading, product == Product::probed);
  Words options = Words{"-std=c++20"} + includes_for(compiler);
  if (product == Product::probed) options.emplace_back("-DWARPGLASS_PROBED");
  // As for a built-in rung whose comment names it.
  if (source_->text.find("--fmad=false") != std::string::npos)
    options.emplace_back(compiler == Compiler::clang ? "-ffp-contract=off" : "--fmad=false");
  // Only the debug build's warnings are read. Number 175 is for a constant index out of range.
  if (compiler != Compiler::clang)
    options = options + (debug ? Words{"-G", "--diag-warn=175"} : Words{"-lineinfo", "-w"});
  if (compiler != Compiler::clang)
    options.push_back(
        fmt::format("-arch={}_{}", debug || compiler == Compiler::nvcc ? "compute" : "sm", architecture));
  if (compiler == Compiler::nvrtc) return compile_with_nvrtc(text, reading.kernel, options);
  const std::string stem = path(debug ? "debug" : "optimised");
  put_build_file(stem + ".cu", text);
  return compiler == Compiler::nvcc ? with_nvcc(product, architecture, stem, options)
                                    : with_clang(product, stem, options);
}

Compiled Compilers::link_with_stand_in(const Compiled& object) const {
  put_build_file(path(stand_in_library), embedded_file(stand_in_library));
  put_build_file(path("host.o"), object.binary);
  const ProgramOutput output = run_program(
      {toolkit_->cxx, "-shared", path("host.o"), path(stand_in_library),
       "-Wl,--unresolved-symbols=ignore-in-shared-libs,--warn-unresolved-symbols", "-o", path("host.so")});
  return output.succeeded ? Compiled{object.ptx, output.text, file_contents(path("host.so"))}
                          : Compiled{"", output.text};
}

Compiled Compilers::link_for_gpu(const Compiled& object, int architecture) const {
  put_build_file(path("gpu.o"), object.binary);
  Words command{toolkit_->nvcc,
                "-ccbin",
                toolkit_->nvcc_host_cxx,
                fmt::format("-arch=sm_{}", architecture),
                "-shared",
                "--no-device-link",
                path("gpu.o"),
                "-Xlinker=--wrap=cudaLaunchKernel,--wrap=__cudaLaunchKernel",
                "-o",
                path("gpu.so")};
  // The host reads such memory directly, so it really has to wait.
  const std::string& text = source_->text;
  if (text.find("Managed") == std::string::npos && text.find("cudaMallocHost") == std::string::npos &&
      text.find("cudaHostAlloc") == std::string::npos)
    command.emplace_back("-Xlinker=--wrap=cudaDeviceSynchronize");
  const ProgramOutput output = run_program(command);
  return output.succeeded ? Compiled{object.ptx, output.text, file_contents(path("gpu.so"))}
                          : Compiled{"", output.text};
}

}  // namespace warpglass::user
