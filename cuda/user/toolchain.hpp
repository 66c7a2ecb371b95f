#pragma once

#include "cuda/toolkit/toolkit.hpp"
#include "cuda/user/reading.hpp"

namespace warpglass::user {

// What a GPU runs: a library from nvcc, or a cubin from NVRTC with its kernel's mangled name.
struct GpuCode {
  std::string bytes;
  std::string entry{};
};

// Everything that a child process needs to run a file. What is empty could not be built.
struct Build {
  KernelSource source;
  Toolkit toolkit{};
  Form form = Form::kernel;
  std::string expanded{};  // the text after the preprocessor
  std::string emulated{};
  std::string recorded{};
  GpuCode gpu{};
  Findings findings{};

  [[nodiscard]] bool runs() const { return !emulated.empty() || !gpu.bytes.empty(); }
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
  // `gpu` is its architecture, such as 90. With zero, a CUDA compiler only says whether it accepts the file.
  // The user's errors are findings. It fails if the compilers themselves do not work.
  [[nodiscard]] Build build(Build build, int gpu) const;
  [[nodiscard]] GpuCode build_probed(const Build& build, int architecture) const;

 private:
  std::string folder_;
};

}  // namespace warpglass::user
