#include "cuda/user/module_loader.hpp"

#include <cxxabi.h>

#include "core/base/dynamic_library.hpp"
#include "core/base/text.hpp"
#include "core/run/guard_bands.hpp"
#include "core/run/launch_check.hpp"
#include "cuda/dialect/emulator_hooks.hpp"
#include "cuda/recorder/workspace.hpp"

namespace warpglass {
namespace {

constexpr std::size_t most_constant_bytes = 64U << 10U;

// Of the library that is being opened.
std::optional<VariantSpec> offered;
std::size_t constant_bytes = 0;
int constant_line = 0;  // of the declaration that passes the limit

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage): the loaded libraries call these; module.hpp declares them.
namespace module {

bool offer(const VariantSpec& spec) noexcept {
  offered = spec;
  return true;
}

const void* host_pixels() { return user::host_context().pixels; }

bool declare_constant(std::size_t bytes, int line) noexcept {
  if (constant_bytes <= most_constant_bytes) constant_line = line;
  constant_bytes += bytes;
  return true;
}

void check_launch_bounds(int line, unsigned most_threads, int /*least_blocks*/, int /*cluster_blocks*/) {
  if (emulator::blockDim.count() > most_threads)
    throw over_launch_bounds(emulator::blockDim, most_threads).on_line(line);
}

}  // namespace module
// NOLINTEND(misc-use-internal-linkage)

namespace user {
namespace {

// Host code chooses its launches as it runs, so each is checked and listed as it is made.
class CheckingLauncher final : public Launcher {
 public:
  CheckingLauncher(Launcher& inner, bool dry) : inner_(&inner), dry_(dry) { host_context().launches.clear(); }

  void* scratch(std::size_t bytes) override { return inner_->scratch(bytes); }
  const void* upload(const void* data, std::size_t bytes) override { return inner_->upload(data, bytes); }
  void copy_to_symbol(void* symbol, const void* data, std::size_t bytes) override {
    inner_->copy_to_symbol(symbol, data, bytes);
  }
  void zero(void* memory, std::size_t bytes) override { inner_->zero(memory, bytes); }
  void visit_host(void* memory, std::size_t bytes) override { inner_->visit_host(memory, bytes); }
  void* stream() override { return inner_->stream(); }
  Probe probe(const Launch& launch) override { return inner_->probe(launch); }

  void launch(const Launch& launch, void** arguments) override {
    constexpr std::size_t most_launches = 20'000;
    HostContext& context = host_context();
    const auto failure = attempt([&] {
      if (context.launches.size() == most_launches)
        fail(Cause::too_slow, "It makes over {} launches for one picture.", grouped(most_launches));
      if (!dry_) check_launch(launch, *context.backend);
    });
    if (failure) throw Failure(*failure).on_line(launch.line);
    context.launches.push_back(launch);
    inner_->launch(launch, arguments);
  }

 private:
  Launcher* inner_;
  bool dry_;
};

enum Flavour : std::uint8_t { emulated, recorded, timed, probed };

template <Flavour>
HostCode checked(HostCode code) {
  static HostCode loaded = nullptr;
  loaded = code;
  return [](Launcher& launcher, const Work& work) {
    CheckingLauncher checking(launcher, work.input == nullptr);
    loaded(checking, work);
  };
}

[[noreturn]] void fail_to_load(std::string_view error) {
  const std::size_t symbol = error.find("undefined symbol: ");
  if (symbol == std::string_view::npos)
    fail(Cause::unavailable, "The built kernel cannot be loaded: {}.", printable(error));
  const std::string mangled(error.substr(error.rfind(' ') + 1));
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  fail(Cause::bad_file, "It does not link: {} is declared, but never defined.",
       printable(name ? name.get() : mangled));
}

VariantSpec open_module(const std::string& bytes) {
  offered.reset();
  constant_bytes = 0;
  if (open_library_in_memory(bytes) == nullptr) fail_to_load(library_error());
  if (constant_bytes > most_constant_bytes) {
    throw Failure(
        Cause::bad_file,
        fmt::format(
            "It declares {} bytes of constant memory{}, and CUDA allows {}. Keep larger tables in global memory.",
            grouped(static_cast<double>(constant_bytes)), on_line(constant_line),
            grouped(most_constant_bytes)))
        .on_line(constant_line);
  }
  if (!offered)
    fail(Cause::bad_file, "It does not compile: its WARPGLASS_VARIANT line is left out by the preprocessor.");
  return *offered;
}

VariantSpec open_gpu_code(const Build& build, const GpuCode& code, bool with_probes, CubinLoader load_cubin) {
  if (code.entry.empty()) return open_module(code.bytes);
  return {.launch = load_cubin(
              code, read_source(build.source.text, build.expanded, find_operation(build.source.op)),
              with_probes)};
}

Variant& loaded_variant() {
  static Variant variant;
  return variant;
}

class RoomyEmulator final : public Backend {
 public:
  using Backend::Backend;

  Computed compute(const Plan& plan, Pixel poison, const std::stop_token& /*stop*/) override {
    emulator::Workspace workspace(plan);
    Pixel* guarded = reinterpret_cast<Pixel*>(workspace.output()) - guard_words(plan);
    std::fill_n(guarded, guarded_words(plan), poison);
    workspace.run_unwatched();
    return strip_guards(guarded, plan, poison);
  }

  Samples time(const Plan& plan, Method /*method*/, const Effort& effort,
               const std::stop_token& /*stop*/) override {
    emulator::Workspace workspace(plan);
    return collect(effort, [&] { return clock_us([&] { workspace.run_unwatched(); }); });
  }
};

}  // namespace

HostContext& host_context() {
  static HostContext context;
  return context;
}

const Variant& load_build(const Build& build, bool on_gpu, CubinLoader load_cubin) {
  Variant& variant = loaded_variant();
  if (on_gpu && !build.gpu.bytes.empty()) {
    variant.spec = open_gpu_code(build, build.gpu, false, load_cubin);
    variant.host_code["cuda"] = checked<timed>(variant.spec.launch);
  }
  if (!build.emulated.empty()) {
    variant.recorded = checked<recorded>(open_module(build.recorded).launch);
    variant.spec = open_module(build.emulated);
    variant.host_code["emulator"] = checked<emulated>(variant.spec.launch);
  }
  describe_build(variant, build);
  register_loaded_variant(variant);
  return variant;
}

void load_probed(const Build& build, const GpuCode& code, CubinLoader load_cubin) {
  loaded_variant().probed = checked<probed>(open_gpu_code(build, code, true, load_cubin).launch);
  register_loaded_variant(loaded_variant());
}

std::unique_ptr<Backend> make_roomy_emulator(BackendInfo info) {
  return std::make_unique<RoomyEmulator>(std::move(info));
}

}  // namespace user
}  // namespace warpglass
