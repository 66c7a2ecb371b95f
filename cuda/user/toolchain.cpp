#include "cuda/user/toolchain.hpp"

#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <future>

#include "core/embedded.hpp"
#include "core/process.hpp"
#include "cuda/instrument/assembly.hpp"
#include "cuda/user/messages.hpp"
#include "cuda/user/nvrtc.hpp"
#include "cuda/user/translation.hpp"
#include "toolchain_settings.hpp"

namespace warpglass::user {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::string host_compiler() { return find_program({WARPGLASS_HOST_COMPILER, "g++"}); }
std::string nvcc() { return find_program({WARPGLASS_NVCC, "nvcc", "/usr/local/cuda/bin/nvcc"}); }

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string contents_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void put(const std::string& path, std::string_view text) {
  if (!(std::ofstream(path, std::ios::binary) << text).flush())
    fail(Cause::unavailable, "Cannot write {}. Is the disk full?", path);
}

class Compilers {
 public:
  Compilers(const std::string& folder, const KernelSource& source)
      : reading(read_source(source.text, find_operation(source.op))), folder_(folder), source_(&source) {
    includes_ = {"-I" + folder};
    if (!source.folder.empty()) includes_.push_back("-I" + source.folder);
  }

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
    return result_of({host_compiler(), "-shared", path("recorded.s")}, "recorded.so");
  }

  // Nothing where there is no such compiler.
  [[nodiscard]] std::optional<Compiled> with_nvrtc(int architecture, bool probed) const {
    if (reading.form != Form::kernel) return std::nullopt;
    return compile_with_nvrtc(for_nvrtc(source_->text, probed), reading.kernel, architecture,
                              probed ? includes_ + Words{"-DWARPGLASS_PROBED"} : includes_);
  }

  [[nodiscard]] std::optional<Compiled> with_nvcc(int architecture, bool probed) const {
    if (nvcc().empty()) return std::nullopt;
    put(path("gpu.cu"), for_nvcc(source_->text, reading, probed));
    Words words = Words{nvcc(),
                        "-ccbin",
                        host_compiler(),
                        "-std=c++20",
                        "-O2",
                        "-w",
                        "-shared",

                        "-Xcompiler=-fPIC,-fvisibility=hidden,-fpermissive",
                        "-Xlinker=--wrap=cudaLaunchKernel,--wrap=__cudaLaunchKernel",
                        path("gpu.cu")} +
                  includes_;
    // The host reads such memory directly, so it really has to wait.
    const std::string& text = source_->text;
    if (text.find("Managed") == std::string::npos && text.find("cudaMallocHost") == std::string::npos &&
        text.find("cudaHostAlloc") == std::string::npos)
      words.emplace_back("-Xlinker=--wrap=cudaDeviceSynchronize");
    if (architecture != 0) words.push_back(fmt::format("-arch=sm_{}", architecture));
    if (probed) words.emplace_back("-DWARPGLASS_PROBED");
    return result_of(words, "gpu.so");
  }

 private:
  [[nodiscard]] std::string path(std::string_view name) const { return fmt::format("{}/{}", folder_, name); }

  [[nodiscard]] Words gcc() const {
    return Words{host_compiler(),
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
    return {output.succeeded ? contents_of(path(product)) : "", output.text};
  }

  std::string folder_;
  const KernelSource* source_;
  Words includes_;
};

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

std::string why_no_compiler() {
  return host_compiler().empty()
             ? "Building a kernel takes g++, and none was found. Install it: sudo apt install g++"
             : "";
}

BuildFolder::BuildFolder(std::string folder) : folder_(std::move(folder)) {
  if (mkdir(folder_.c_str(), 0700) != 0)
    fail(Cause::unavailable, "Cannot make the folder {}: {}. Set TMPDIR to another place.", folder_,
         std::generic_category().message(errno));
  for (const std::string& name : embedded_names("headers/")) {
    const fs::path path = fs::path(folder_) / name;
    fs::create_directories(path.parent_path());
    put(path, embedded_file("headers/" + name));
  }
}

BuildFolder::~BuildFolder() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Build BuildFolder::build(KernelSource source, int gpu) const {
  Build build{std::move(source)};
  const std::string& text = build.source.text;
  const Compilers compilers(folder_, build.source);
  build.form = compilers.reading.form;
  if (build.form == Form::course) build.source.op = "gray";
  const bool uses_thrust = text.find("thrust::") != std::string::npos;  // nvcc takes half a minute over it
  auto emulating = std::async(std::launch::async, [&] { return compilers.emulated(); });
  auto recording = std::async(std::launch::async, [&] { return compilers.recorded(); });
  std::optional<Compiled> cuda = compilers.with_nvrtc(gpu, false);
  // g++ alone would let a kernel call a host function, or read a host variable.
  if (!cuda && (gpu != 0 || (build.form == Form::course && !uses_thrust)))
    cuda = compilers.with_nvcc(gpu, false);
  Compiled emulated = emulating.get();
  Compiled recorded = recording.get();
  const bool emulates = emulated.ok() && recorded.ok();
  // NVRTC alone rejects a right kernel that uses the standard library. nvcc is slow, so it is the last
  // resort.
  const bool lacks_header =
      cuda && (cuda->log.find("open source file") != std::string::npos ||
               cuda->log.find("std") != std::string::npos || cuda->log.find("JIT mode") != std::string::npos);
  if (cuda ? !cuda->ok() && build.form == Form::kernel && (emulates || lacks_header)
           : !emulates && !uses_thrust)
    cuda = compilers.with_nvcc(gpu, false);

  const Findings errors = emulates ? Findings{} : compile_errors(emulated.ok() ? recorded.log : emulated.log);
  if (cuda ? !cuda->ok() : !emulates && !blames_emulator(errors[0], text)) {
    build.findings = cuda ? compile_errors(cuda->log) : errors;
  } else if (compilers.reading.misfit) {
    build.findings = {*compilers.reading.misfit};
  } else {
    if (cuda && gpu != 0) build.gpu = {std::move(cuda->code), cuda->entry};
    if (emulates) {
      build.emulated = std::move(emulated.code);
      build.recorded = std::move(recorded.code);
    } else {
      build.findings = {unchecked(errors[0], text, !build.gpu.bytes.empty())};
    }
  }
  return build;
}

GpuCode BuildFolder::build_probed(const Build& build, int architecture) const {
  const Compilers compilers(folder_, build.source);
  const auto probed = build.gpu.entry.empty() ? compilers.with_nvcc(architecture, true)
                                              : compilers.with_nvrtc(architecture, true);
  if (!probed || !probed->ok())
    fail(Cause::failed, "The kernel cannot be built with probes. {}",
         compile_errors(probed ? probed->log : "").front().message);
  return {probed->code, probed->entry};
}

}  // namespace warpglass::user
