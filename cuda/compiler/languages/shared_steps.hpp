#pragma once

#include "cuda/compiler/binding/binding.hpp"
#include "cuda/compiler/toolchain.hpp"

namespace warpglass::user {

struct Candidate {
  std::string name;
  int line = 0;
  std::function<Signature(const Operation&)> signature_for;
};

struct Chosen {
  std::size_t candidate;
  Binding binding;
};

// The last that fits the operation, or else `filter` if the source allows that. It sets the build's
// operation. If none fits, it sets the build's findings.
std::optional<Chosen> choose_kernel(Build& build, const std::vector<Candidate>& candidates,
                                    const std::function<std::string(const Operation&)>& way_out);
// Makes it the build's lone kernel.
void take_binding(Build& build, Binding binding);
// Tries the binding, assembles the PTX, and makes the build ready to run.
void take_ptx(Build& build, Binding binding, PtxBuilds ptx, int gpu);

struct Assembled {
  std::string cubin;  // empty after a failure
  std::string log;
};

// Lowers the text's version first, if a newer compiler than the toolkit's has made it.
Assembled assemble_cubin(const Toolkit& toolkit, std::string& ptx, int architecture);

}  // namespace warpglass::user
