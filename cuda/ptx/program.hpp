#pragma once

#include "cuda/ptx/debug_info.hpp"
#include "cuda/ptx/kernel.hpp"
#include "cuda/ptx/memory.hpp"

namespace warpglass::ptx {

// A PTX module whose variables lie in a memory.
class Program {
 public:
  // A variable that another build of the same source has put into `memory` is shared with it.
  Program(std::string text, const SourceMap& sources, Memory& memory);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() = default;

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const SourceMap& sources() const { return sources_; }
  [[nodiscard]] const Module& module() const { return module_; }
  [[nodiscard]] const DebugInfo& debug_info() const { return debug_info_; }
  // Null if there is none. The symbol may be that of another build of the same source.
  [[nodiscard]] const Function* find_kernel(std::string_view symbol) const;
  // Decodes it on first use. An instruction that the interpreter lacks fails only when it is run.
  const Kernel& kernel(const Function& function);
  // Of a variable in global or constant memory, or of a function.
  [[nodiscard]] std::optional<std::uint64_t> address_of(std::string_view symbol) const;
  [[nodiscard]] const Declaration* variable(std::string_view symbol) const;
  // The functions that an indirect call may reach, because a variable starts out pointing to them.
  [[nodiscard]] const std::vector<const Function*>& functions_in_tables() const {
    return functions_in_tables_;
  }

 private:
  void initialise(const Declaration& variable, Segment& segment);

  std::string text_;
  SourceMap sources_;
  Module module_;
  DebugInfo debug_info_;
  std::map<std::string_view, std::pair<const Declaration*, Segment*>> variables_;
  std::vector<const Function*> functions_in_tables_;
  std::map<std::string, const Function*, std::less<>> kernels_by_name_;
  std::map<const Function*, Kernel> kernels_;
};

// A symbol as the source writes it, without the parts that differ from one build to the next.
std::string source_name(std::string_view symbol);
// Without namespaces and parameters: "blur<4>".
std::string short_name(std::string_view symbol);

}  // namespace warpglass::ptx
