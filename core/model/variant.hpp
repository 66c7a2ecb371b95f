#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/operation.hpp"

namespace warpglass {

// A rung in another language, with the same block.
struct Port {
  std::string path;
  std::string lesson;
};

// One way to compute an operation. A file compiled for several back ends is one variant.
struct Variant {
  std::string op;
  std::string name;
  int order = 0;
  std::string path;
  VariantSpec spec{};
  std::map<std::string, HostFunction, std::less<>> host_code{};
  HostFunction probed{};                             // for a GPU, with block probes; it is never timed
  std::map<std::string, Port, std::less<>> ports{};  // by back end
  std::string why_not_built{};
  std::string text{};  // a user's source; a built-in variant's is embedded
  // It may fault, hang or stray, so only a child process runs it.
  bool isolated = false;
  // Its host code chooses the block and the grid, whatever the job asks.
  bool own_launch = false;
  // A user's kernel may take pixels of three bytes, or a single gray one.
  std::size_t input_pixel_bytes = 4;
  std::size_t output_pixel_bytes = 4;
  std::shared_ptr<const Operation> filter{};  // with this kernel's parameters, or of its exercise
  // Values that a review tries besides the user's, one at a time.
  Values trial_settings{};
  bool takes_only_squares = false;  // it has one parameter for all sides of its matrices
  // Set for a launch of a whole program: the size of the buffers that it uses.
  std::size_t program_bytes = 0;

  [[nodiscard]] bool runs_on(std::string_view backend) const { return host_code.contains(backend); }
  // Whether it launches kernels of its own, with the user's block and grid.
  [[nodiscard]] bool takes_launch() const { return spec.kind == Kind::rung || spec.kind == Kind::trap; }
  // A built-in rung that only one kind of GPU runs, so that neither the emulator nor the interpreter does.
  [[nodiscard]] bool is_gpu_only() const { return takes_launch() && text.empty() && !runs_on("emulator"); }
  // Whether its source builds as a user's file.
  [[nodiscard]] bool can_be_copied() const { return takes_launch() && text.empty() && !is_gpu_only(); }
  // Whether any grid covers the picture. Every port that works through runs of pixels does so in a loop.
  [[nodiscard]] bool strides_on(std::string_view backend) const {
    return spec.strides || (spec.footprint.shape == Footprint::Shape::run && ports.contains(backend));
  }
  [[nodiscard]] std::vector<std::string> backends() const;
  [[nodiscard]] std::string_view source(std::string_view backend = {}) const;
  [[nodiscard]] std::string_view lesson(std::string_view backend) const;
  // Empty if it can run. The first call may load a library.
  [[nodiscard]] std::string why_unavailable() const;
};

// CPU baselines are listed after every ladder.
inline constexpr int baseline_order = 1000;

const char* kind_name(Kind kind);

// The folder that holds a variant's file is named after its operation.
std::string folder_name(std::string_view path);

void add_variant(Variant variant, std::string_view backend, const VariantSpec& spec);
// Adds or replaces it. No other thread may be using the registry.
void register_loaded_variant(const Variant& variant);
// The entry that a file named OP/NN_name.* belongs to. Only while the program starts.
Variant& variant_of_file(std::string_view path);
// Lists a variant that this build could not compile.
bool register_unbuilt_variant(const char* path, Kind kind, const char* lesson, const char* reason) noexcept;
// In ladder order. The pointers stay valid for the life of the program.
std::vector<const Variant*> variants_of(std::string_view op);
std::vector<const Variant*> variants_on(std::string_view op, std::string_view backend);
// Resolves the aliases `best`, and `textbook` on the CPU. The variant found may not run on `backend`.
const Variant& find_variant(std::string_view op, std::string_view name, std::string_view backend);

}  // namespace warpglass
