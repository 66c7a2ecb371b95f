#pragma once

#include "core/base/source_lines.hpp"
#include "core/model/workspace.hpp"
#include "cuda/capture/runtime.hpp"
#include "cuda/compiler/toolchain.hpp"
#include "cuda/ptx/program.hpp"

namespace warpglass::capture {

// The GPU that the interpreter stands in for, with the user's code on it.
class Device : public Runtime {
 public:
  Device(const std::vector<user::PtxBuilds>& modules, SourceMap sources);

  ptx::Memory memory;
  std::vector<SourceFlaw> source_flaws;
  std::string program_text;  // of a whole program: all of its files

  // Of the run under way. A dry run is for its launches alone, and has no buffers.
  Launcher* launcher = nullptr;
  Observer* host_observer = nullptr;
  bool is_dry_run = false;
  Limits limits{.shared_bytes = 64U << 10U};
  // Gets what kernels print, on any thread.
  std::function<void(std::string_view)> print = [](std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
  };

  // Loads a library that is linked against the stand-in runtime. A process can do that for one device.
  void* load_host_code(const std::string& library);
  int calling_line() override { return lines_ ? lines_->calling_line() : 0; }
  // Host code that never frees its memory must not use more with every run.
  void begin_run() { ++run_; }
  // An analysis runs some blocks, or parts of them, and would leave a kernel's counters and locks half way.
  // So what kernels do to __device__ variables between these two calls is undone. What the host does is kept.
  void save_variables();
  void restore_variables();

  [[nodiscard]] const ptx::Function& function_of(const Launch& launch) const;
  const ptx::Kernel& optimised(const ptx::Function& function) {
    return module_of(function).optimised.kernel(function);
  }
  const ptx::Program& optimised_program(const ptx::Function& function) {
    return module_of(function).optimised;
  }
  // The optimised one, where there is no debug build.
  const ptx::Kernel& debug(const ptx::Function& function);
  // For a built-in rung, whose host code has no names for its symbols.
  [[nodiscard]] const ptx::Segment& constant_of_size(std::size_t bytes) const;
  ptx::Segment& allocate_segment(Space space, std::size_t bytes);

  void add_kernel(const void* handle, const char* symbol) override { kernels_[handle].symbol = symbol; }
  void add_variable(const void* handle, const char* symbol) override { variables_[handle] = symbol; }
  std::pair<void*, std::size_t> variable(const void* handle) override;
  void add_managed_variable(void** handle, const char* symbol) override;
  [[noreturn]] void lacks(const char* what) override;
  void* allocate(std::size_t bytes, MemoryKind kind, std::size_t row_bytes) override;
  bool release(void* pointer) override;
  bool pin(void* pointer, std::size_t bytes) override;
  std::optional<MemoryKind> kind_of(const void* pointer) override;
  std::size_t bytes_in_use() override { return memory.bytes_in_use(); }
  void* library_access(const void* pointer, std::size_t bytes, bool writing) override;
  void* find_in_openblas(const char* function) override;
  void copy(Rows to, Rows from, std::size_t width, std::size_t height, Direction direction) override;
  void fill(Rows to, int byte, std::size_t width, std::size_t height) override;
  std::uint64_t add_texture(const ptx::Texture& texture) override;
  void remove_texture(std::uint64_t texture) override { memory.textures.erase(texture); }
  void launch(const Launch& launch, void** arguments, bool cooperative) override;
  KernelAttributes attributes(const void* handle) override;
  void allow_shared_memory(const void* handle, std::size_t bytes) override {
    kernels_[handle].most_dynamic_shared_bytes = bytes;
  }
  [[nodiscard]] int multiprocessors() const override { return limits.multiprocessors; }
  [[nodiscard]] std::size_t most_shared_bytes() const override { return limits.shared_bytes; }
  void describe(void* properties) override;

 protected:
  // One side of a copy.
  struct Side {
    std::byte* data;
    const ptx::Segment* segment;  // null for the host's own memory
    std::size_t offset;
  };

  // Fails unless the bytes may be copied.
  Side side_of(Rows rows, std::size_t width, std::size_t height, bool must_be_on_device, const char* role);
  Launch with_name(Launch launch);
  [[nodiscard]] SourceLines* source_lines() { return lines_ ? &*lines_ : nullptr; }
  ptx::Segment* allocate_kind(std::size_t bytes, MemoryKind kind);

 private:
  struct Module {
    Module(const user::PtxBuilds& builds, const SourceMap& sources, ptx::Memory& memory);

    ptx::Program optimised;
    std::optional<ptx::Program> debug;
  };

  struct KernelEntry {
    std::string symbol;
    std::string name;
    std::optional<std::size_t> most_dynamic_shared_bytes;
    mutable const ptx::Function* function = nullptr;
  };

  struct Allocation {
    int line;
    std::size_t run;
  };

  Module& module_of(const ptx::Function& function);
  void written_by_host(const Side& target, std::size_t offset, std::size_t bytes);

  SourceMap sources_;
  std::deque<Module> modules_;
  void* library_ = nullptr;
  std::optional<SourceLines> lines_;
  std::map<const void*, KernelEntry> kernels_;
  std::map<const ptx::Function*, const ptx::Kernel*> debug_kernels_;
  std::map<const void*, std::string> variables_;
  std::map<const ptx::Segment*, Allocation> allocations_;
  std::map<const ptx::Segment*, std::vector<std::byte>> saved_variables_;
  std::size_t run_ = 0;
  std::uint64_t textures_made_ = 0;
};

// NOLINTNEXTLINE(performance-no-int-to-ptr): host code only passes it on
inline void* pointer_to(const ptx::Segment& segment) { return reinterpret_cast<void*>(segment.address); }

}  // namespace warpglass::capture
