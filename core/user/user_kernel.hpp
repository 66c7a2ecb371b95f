#pragma once

#include <functional>

#include "core/user/finding.hpp"
#include "core/variant.hpp"

namespace warpglass {

class Backend;

// The variant's name for whichever kernel the user has built.
inline constexpr std::string_view users_variant = "yours";

struct IncludedFile {
  std::string path;  // relative, with no ".." in it
  std::string text;
};

struct KernelSource {
  std::string text;
  std::string op = "gray";
  std::string folder{};  // for its own includes
  // For a file from an archive. `folder` is then relative, as their paths are.
  std::vector<IncludedFile> includes{};
};

// A built kernel file. It runs in a child process, which is started again whenever it has died. Calls
// that run it come from one thread at a time.
class UserKernel {
 public:
  UserKernel() = default;
  UserKernel(const UserKernel&) = delete;
  UserKernel& operator=(const UserKernel&) = delete;
  virtual ~UserKernel() = default;

  // Its host code is null: only the child has any.
  [[nodiscard]] virtual const Variant& variant() const = 0;
  // The child's counterparts of this process's own.
  virtual Backend& backend(Backend& local) = 0;
  virtual Examiner& examiner() = 0;
  virtual Diagnosis diagnose(const Plan& plan, const std::stop_token& stop) = 0;
  // The same kernel with a child of its own.
  [[nodiscard]] virtual std::shared_ptr<UserKernel> twin() const = 0;
};

struct BuiltKernel {
  std::shared_ptr<UserKernel> kernel;  // null if there is nothing here that can run it
  Findings findings;                   // compile errors, or what cannot be checked and why
  std::string form{};                  // "kernel", "course" or "rung"
  std::vector<std::string> notes{};    // on what this computer lacks
  bool setup_would_help = false;       // there is no CUDA compiler
};

// For the emulator, and for the GPU architecture if that is not zero. Fails only if it is cancelled.
using KernelBuilder = BuiltKernel (*)(const KernelSource&, int architecture, const std::stop_token&);

}  // namespace warpglass
