#pragma once

#include "core/base/source_lines.hpp"
#include "core/model/workspace.hpp"
#include "cuda/capture/runtime.hpp"
#include "cuda/ptx/program.hpp"

namespace warpglass::capture {

// The GPU that the interpreter stands in for, with one source file's code on it.
class Device final : public Runtime {
 public:
  // `debug_ptx` may be empty.
  Device(std::string ptx, std::string debug_ptx, std::string_view main_file);

  ptx::Memory memory;
  std::vector<SourceFlaw> source_flaws;

  // Of the run under way. A dry run is for its launches alone, and has no buffers.
  Launcher* launcher = nullptr;
  Observer* host_observer = nullptr;
  bool is_dry_run = false;
  int multiprocessor_count = 1;

  // Loads a library that is linked against the stand-in runtime. A process can do that for one device.
  void load_host_code(const std::string& library);
  int calling_line() override { return lines_ ? lines_->calling_line() : 0; }
  // Host code that never frees its memory must not use more with every run.
  void begin_run() { ++run_; }
  // An analysis runs some blocks, or parts of them, and would leave a kernel's counters and locks half way.
  // So what kernels do to __device__ variables between these two calls is undone. What the host does is kept.
  void save_variables();
  void restore_variables();

  [[nodiscard]] const ptx::Function& function_of(const Launch& launch) const;
  const ptx::Kernel& optimised(const ptx::Function& function) { return optimised_.kernel(function); }
  // The optimised one, where there is no debug build.
  const ptx::Kernel& debug(const ptx::Function& function);
  // For a built-in rung, whose host code has no names for its symbols.
  [[nodiscard]] const ptx::Segment& constant_of_size(std::size_t bytes) const;
  ptx::Segment& allocate_segment(Space space, std::size_t bytes);

  void add_kernel(const void* handle, const char* symbol) override { kernels_[handle].symbol = symbol; }
  void add_variable(const void* handle, const char* symbol) override { variables_[handle] = symbol; }
  std::pair<void*, std::size_t> variable(const void* handle) override;
  void* allocate(std::size_t bytes, bool for_host_too) override;
  bool release(void* pointer) override;
  void copy(Rows to, Rows from, std::size_t width, std::size_t height, Direction direction) override;
  void fill(Rows to, int byte, std::size_t width, std::size_t height) override;
  std::uint64_t add_texture(const ptx::Texture& texture) override;
  void remove_texture(std::uint64_t texture) override { memory.textures.erase(texture); }
  void launch(const Launch& launch, void** arguments) override;
  KernelAttributes attributes(const void* handle) override;
  void allow_shared_memory(const void* handle, std::size_t bytes) override {
    kernels_[handle].most_dynamic_shared_bytes = bytes;
  }
  [[nodiscard]] int multiprocessors() const override { return multiprocessor_count; }
  void describe(void* properties) override;

 private:
  struct KernelEntry {
    std::string symbol;
    std::string name;
    std::optional<std::size_t> most_dynamic_shared_bytes;
  };

  struct Allocation {
    int line;
    std::size_t run;
  };

  // One side of a copy.
  struct Side {
    std::byte* data;
    const ptx::Segment* segment;  // null for the host's own memory
    std::size_t offset;
  };

  void written_by_host(const Side& target, std::size_t offset, std::size_t bytes);
  Side side_of(Rows rows, std::size_t width, std::size_t height, bool must_be_on_device, const char* role);

  ptx::Program optimised_;
  std::optional<ptx::Program> debug_;
  void* library_ = nullptr;
  std::optional<SourceLines> lines_;
  std::map<const void*, KernelEntry> kernels_;
  std::map<const void*, std::string> variables_;
  std::map<const ptx::Segment*, Allocation> allocations_;
  std::map<const ptx::Segment*, std::vector<std::byte>> saved_variables_;
  std::size_t run_ = 0;
  std::uint64_t textures_made_ = 0;
};

// NOLINTNEXTLINE(performance-no-int-to-ptr): host code only passes it on
inline void* pointer_to(const ptx::Segment& segment) { return reinterpret_cast<void*>(segment.address); }

}  // namespace warpglass::capture
