#pragma once

#include "cuda/compiler/nvrtc.hpp"
#include "cuda/compiler/sources.hpp"

namespace warpglass::user {

// A command, or a part of one.
using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Writes a file of the build, and fails in words about the temporary folder.
void put_build_file(const std::string& path, std::string_view text);

// Runs the compilers on one file. Calls for different products may run at once.
class Compilers {
 public:
  enum class Product : std::uint8_t { optimised, debug, probed };

  Compilers(std::string folder, const Toolkit& toolkit, const KernelSource& source);

  Reading reading;
  std::string preprocessor_log;

  // The debug build is PTX alone.
  [[nodiscard]] Compiled compile(Compiler compiler, Product product, int architecture) const;
  // Both give the library as the binary. The log of the first lists the functions that nothing defines.
  [[nodiscard]] Compiled link_with_stand_in(const Compiled& object) const;
  [[nodiscard]] Compiled link_for_gpu(const Compiled& object, int architecture) const;

 private:
  [[nodiscard]] std::string path(std::string_view name) const { return fmt::format("{}/{}", folder_, name); }
  [[nodiscard]] Words includes_for(Compiler compiler) const;
  [[nodiscard]] Compiled with_nvcc(Product product, int architecture, const std::string& stem,
                                   const Words& options) const;
  [[nodiscard]] Compiled with_clang(Product product, const std::string& stem, const Words& options) const;

  std::string folder_;
  const Toolkit* toolkit_;
  const KernelSource* source_;
  Words own_includes_;
};

}  // namespace warpglass::user
