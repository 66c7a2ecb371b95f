#pragma once

#include <functional>

#include "core/model/exercise.hpp"
#include "core/model/finding.hpp"
#include "core/model/variant.hpp"

namespace warpglass {

class Backend;
class UserProgram;

// The variant's name for whichever kernel the user has built.
inline constexpr std::string_view users_variant = "yours";
// Of what one run prints.
inline constexpr std::size_t most_printed_bytes = 4000;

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
  // Nobody has chosen the operation, so a kernel that fits only `filter` is run as one.
  bool may_be_filter = false;
  // For a whole program: what it calls its own file, and the paths of those that are linked with it.
  std::string name = "program.cu";
  std::vector<std::string> linked_files{};
  std::shared_ptr<const Exercise> exercise{};  // that it is a submission for
  bool for_stepping = false;                   // a slower build, whose debug information is complete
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
  virtual LaunchAnalyzer& analyzer() = 0;
  virtual Diagnosis diagnose(const Plan& plan, const std::stop_token& stop) = 0;
  // What to build for the stepper; nothing if this build will do.
  [[nodiscard]] virtual std::optional<KernelSource> source_to_step() const = 0;
  // The same kernel with a child of its own.
  [[nodiscard]] virtual std::shared_ptr<UserKernel> twin() const = 0;
};

struct BuiltKernel {
  std::shared_ptr<UserKernel> kernel;            // null if there is nothing here that can run it
  Findings findings;                             // compile errors, or what cannot be checked and why
  std::string form{};                            // "kernel", "course", "rung", "program" or "function"
  std::vector<std::string> notes{};              // on what this computer lacks
  std::string binding{};                         // what each of a lone kernel's parameters gets
  bool setup_would_help = false;                 // there is no CUDA compiler
  std::shared_ptr<const UserProgram> program{};  // in place of the kernel
};

class KernelCompiler {
 public:
  KernelCompiler() = default;
  KernelCompiler(const KernelCompiler&) = delete;
  KernelCompiler& operator=(const KernelCompiler&) = delete;
  virtual ~KernelCompiler() = default;

  // For the emulator, and for the GPU if there is one and it is wanted. Fails only if it is cancelled.
  [[nodiscard]] virtual BuiltKernel build(const KernelSource& source, bool for_gpu,
                                          const std::stop_token& stop) const = 0;
  // Starts now what the next build of a text like this would have to wait for. It does not block.
  virtual void prepare(bool /*for_gpu*/, std::string_view /*text*/) const {}
  // Downloads a CUDA compiler, says each step, and returns its name.
  virtual std::string install(const std::function<void(std::string_view)>& say,
                              const std::stop_token& stop) const = 0;
};

// Runs built-in variants that stray out of their buffers in a child process.
class VariantIsolator {
 public:
  VariantIsolator() = default;
  VariantIsolator(const VariantIsolator&) = delete;
  VariantIsolator& operator=(const VariantIsolator&) = delete;
  virtual ~VariantIsolator() = default;

  // Any thread may ask.
  virtual UserKernel& stand_in_for(const Variant& variant) = 0;
};

}  // namespace warpglass
