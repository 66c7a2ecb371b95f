// What a variant's file sees of the lab. Every kernel file includes this once for each compiler, so it
// stays free of heavy standard headers.
#pragma once

#include "core/base/geometry.hpp"
#include "core/model/probe.hpp"

namespace warpglass {

struct Setting {
  const char* name;
  double value;
};

struct BufferPlace {
  const char* name;
  bool is_output;
  std::size_t offset;  // from the first input, or from the first output
  Size cells{};        // its last axis across, and all the others down
};

// One job, as a variant's host code gets it. The pointers are in the back end's own memory.
struct Work {
  const void* input = nullptr;  // the first of each; buffer() finds any
  void* output = nullptr;
  int width = 0;  // of the first input
  int height = 0;
  Dim3 block;
  Dim3 grid;
  bool grid_by_hand = false;
  unsigned shared_bytes = 0;
  int multiprocessors = 1;
  unsigned threads_per_sm = 2048;
  const Setting* settings = nullptr;
  std::size_t setting_count = 0;
  const BufferPlace* buffers = nullptr;
  std::size_t buffer_count = 0;

  [[nodiscard]] void* buffer(const char* name) const;
  [[nodiscard]] double setting(const char* name) const;
  [[nodiscard]] Size size() const { return {width, height}; }
  // The user's grid, or one with a thread for each pixel.
  [[nodiscard]] Dim3 grid_over_picture() const {
    return grid_by_hand ? grid : Dim3{(width + block.x - 1) / block.x, (height + block.y - 1) / block.y, 1};
  }
};

int radius_of(const Work& work);

// One kernel launch. `kernel` means something only to the back end that the file was compiled for.
struct Launch {
  const char* name = "";
  Dim3 grid;
  Dim3 block;
  unsigned shared_bytes = 0;
  const void* kernel = nullptr;
  // The pixels that a block covers, where that is not its shape times the footprint; else zero.
  Size tile{};
  int line = 0;  // of a user's own launch
  // From the emulator's build: the mangled name of a type that has the kernel as its template argument.
  const char* type_name = nullptr;
  int tile_depth = 1;     // in a product: how many terms of its sums a block loads at once
  bool prepares = false;  // it comes before the main launch, and does not take the user's block and grid

  [[nodiscard]] double threads() const { return grid.count() * block.count(); }
};

// What a kernel notes of the launches that it makes itself, for the window to draw.
struct ChildLaunches {
  static constexpr unsigned most = 16'384;

  struct Tile {
    int left;
    int top;
    int side;
    int depth;  // of the block that launched it
  };

  unsigned count;
  Tile tiles[most];
};

// All that a variant's host code may do.
class Launcher {
 public:
  Launcher() = default;
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  virtual ~Launcher() = default;

  // The n-th request of every run gets the same memory, so only the first, untimed run allocates.
  virtual void* scratch(std::size_t bytes) = 0;
  // A table that the kernels can read. Both this and a symbol are copied only when their contents change.
  virtual const void* upload(const void* data, std::size_t bytes) = 0;
  virtual void copy_to_symbol(void* symbol, const void* data, std::size_t bytes) = 0;
  virtual void zero(void* memory, std::size_t bytes) = 0;
  // Copies the memory to the host and back. It does nothing on other back ends than a GPU.
  virtual void visit_host(void* /*memory*/, std::size_t /*bytes*/) {}
  // For library calls.
  virtual void* stream() { return nullptr; }
  virtual void launch(const Launch& launch, void** arguments) = 0;
  // Asked by the probed build of a kernel, before each launch.
  virtual Probe probe(const Launch& /*launch*/) { return {}; }
  // Long loops on the host call this now and then. It throws once the result is no longer wanted.
  virtual void stop_if_cancelled() {}

  // Set by host code that keeps one, in the back end's memory.
  const ChildLaunches* child_launches = nullptr;
  // Set by host code that times itself.
  double claimed_us = 0;
};

using HostCode = void (*)(Launcher&, const Work&);

enum class Kind : std::uint8_t { rung, library, trap, baseline };

// The launches that a kernel is written for.
struct LaunchRules {
  Dim3 min_block{1, 1, 1};
  Dim3 max_block{~0U, ~0U, ~0U};
  Dim3 max_grid{~0U, ~0U, ~0U};
  unsigned block_x_multiple = 1;
};

// Which output pixels a block writes; the block-grid overlay draws this.
struct Footprint {
  enum class Shape : std::uint8_t {
    none,
    tile,         // a rectangle of `x` by `y` pixels for each thread
    output_tile,  // the same where the output is turned, and the grid follows it and not the input
    run,          // `x` consecutive pixels for each thread, wrapping from row to row
    rows,         // a whole row for each thread
  };
  Shape shape = Shape::none;
  unsigned x = 1;
  unsigned y = 1;
};

struct VariantSpec {
  const char* lesson = "";
  HostCode launch = nullptr;
  Kind kind = Kind::rung;
  Dim3 block{16, 16, 1};
  LaunchRules rules{};
  Footprint footprint{};
  // Threads loop until the picture is done, so a smaller launch makes each of them run longer.
  bool strides = false;
  // Roughly how many times the work of `gray` a pixel takes, where that is many.
  double (*steps)(const Work&) = nullptr;
  // Those steps are in double precision, which most GPUs are slow at.
  bool doubles = false;
  // `best` is a ladder's last rung. What wins on a GPU may lose on the emulator; this marks the winner there.
  bool best_emulated = false;
  // Its kernels launch kernels, which neither the probes nor the interpreter follow.
  bool nested = false;
  // For a trap: the variant that puts it right, and whether it touches memory that it does not own.
  const char* fix = "";
  bool strays = false;
  bool races = false;  // so a GPU may give the right result by chance
  // Loads what the variant needs. Returns null, or why it cannot run.
  const char* (*why_unavailable)() = nullptr;
  // `best` on a GPU where the user sets the block or the grid, if the later rungs are made for one launch.
  bool best_for_any_launch = false;
  // The oldest GPU that has its instructions: 75 for compute capability 7.5.
  int least_architecture = 0;
};

// `path` ends in OP/NN_name.cu, which gives the operation, the place on its ladder and the name.
// `backend` may also be "probed", for the build of a kernel that notes when its blocks run.
// Returns true, so that a namespace-scope constant can make the call.
bool register_variant(const char* path, const char* backend, const VariantSpec& spec) noexcept;

}  // namespace warpglass
