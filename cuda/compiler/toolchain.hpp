#pragma once

#include "core/base/language.hpp"
#include "core/base/source_map.hpp"
#include "core/model/capture.hpp"
#include "core/run/lone_kernel.hpp"
#include "cuda/compiler/reading.hpp"
#include "cuda/toolkit/toolkit.hpp"

namespace warpglass::user {

// What a GPU runs: a library, or a lone kernel's cubin with its mangled name.
struct GpuCode {
  std::string bytes;
  std::string entry{};
};

// Of one source file.
struct PtxBuilds {
  std::string optimised;
  std::string debug{};  // may be empty
};

struct FortranCode {
  std::string library{};
  bool offloads = false;  // it holds code for a GPU
};

// Everything that a child process needs to run a file. What is empty could not be built.
struct Build {
  KernelSource source;
  Toolkit toolkit{};
  Form form = Form::kernel;
  std::vector<PtxBuilds> modules{};
  std::vector<SourceFlaw> source_flaws{};
  LoneKernel lone{};
  std::string entry{};      // the lone kernel's name in the PTX
  std::string host_code{};  // of the other forms: a library that is linked against the stand-in runtime
  GpuCode gpu{};
  Findings findings{};
  std::string binding{};
  std::vector<std::string> notes{};
  // Of a whole program: its own files and headers, end to end, and NVIDIA's libraries that it needs on a GPU.
  SourceMap sources{};
  std::string all_text{};
  std::vector<std::string> gpu_libraries{};
  std::optional<ChosenLaunch> launch{};  // of the program, to be run by itself
  Language language = Language::cuda;
  FortranCode fortran{};
  bool lacks_shared_types = false;  // NVRTC's debug information leaves shared arrays out

  [[nodiscard]] bool runs() const {
    return !fortran.library.empty() || !host_code.empty() || !modules.empty() || !gpu.bytes.empty();
  }
};

// Names a variant for the build, and says how it is to be treated.
void describe_build(Variant& variant, const Build& build);

// A folder with the headers that users' files are built against. It goes with its owner.
class BuildFolder {
 public:
  explicit BuildFolder(std::string folder);
  BuildFolder(const BuildFolder&) = delete;
  BuildFolder& operator=(const BuildFolder&) = delete;
  ~BuildFolder();

  // Fills in a build that has its source and its toolkit.
  // `gpu` is its architecture, such as 90. With zero, the file is built for the interpreter alone.
  // The user's errors are findings. It fails if the compilers themselves do not work.
  [[nodiscard]] Build build(Build build, int gpu) const;
  [[nodiscard]] GpuCode build_probed(const Build& build, int architecture) const;

 private:
  std::string folder_;
};

}  // namespace warpglass::user
