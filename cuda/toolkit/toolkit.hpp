// The compilers and NVIDIA's libraries on this computer. scripts/lib/toolkit.sh does the searching.
#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace warpglass {

// What is empty was not found.
struct Toolkit {
  std::string cxx;    // preprocesses and links users' files
  std::string clang;  // makes their PTX where there is no nvcc
  std::string nvcc;
  std::string nvcc_host_cxx;
  std::string version;  // of CUDA, such as "13.0"
  std::string cache;    // where downloads go
  std::vector<std::string> library_roots;
  std::vector<std::string> passed_over;  // each with its reason
  std::string disassembler;

  // Launching a kernel of another module takes CUDA 12.8, in the compiler and in this program.
  [[nodiscard]] bool builds_for_gpu() const;
  // Looks in the toolkit before the system's folders, so that it matches the compiler. Null if it is in
  // neither.
  [[nodiscard]] void* open_library(const std::string& file) const;
};

// The first call may take seconds, for it tries compilers out. It downloads nothing.
Toolkit find_toolkit();
// For a child process, which takes what its parent has found.
void adopt_toolkit(Toolkit toolkit);

// What to download besides the compiler.
struct ToolkitParts {
  bool libraries = false;  // NPP, cuBLAS and cuFFT
  bool disassembler = false;
  bool numba = false;
  bool triton = false;
};

// Downloads a CUDA compiler unless one works already, and the parts that are missing.
// `say` gets each step, and the progress. Fails if one is still missing.
Toolkit install_toolkit(ToolkitParts parts, const std::function<void(std::string_view)>& say,
                        const std::stop_token& stop);

}  // namespace warpglass
