#include "cuda/capture/module_loader.hpp"

#include "core/base/dynamic_library.hpp"
#include "core/base/text.hpp"
#include "core/run/launch_check.hpp"
#include "cuda/capture/device.hpp"
#include "cuda/compiler/sources.hpp"

namespace warpglass {
namespace {

// Of the library that is being opened.
std::optional<VariantSpec> offered;

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage): the loaded libraries call these; module.hpp declares them.
namespace module {

bool offer(const VariantSpec& spec) noexcept {
  offered = spec;
  return true;
}

const void* host_pixels() { return capture::host_context().pixels; }

}  // namespace module
// NOLINTEND(misc-use-internal-linkage)

namespace capture {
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

// The stand-in runtime's launches go the same way as a rung's.
HostFunction checked(HostFunction code) {
  return [loaded = std::move(code)](Launcher& launcher, const Work& work) {
    CheckingLauncher checking(launcher, work.output == nullptr);
    if (Device* device = host_context().device.get()) {
      device->launcher = &checking;
      device->is_dry_run = work.output == nullptr;
      device->limits.multiprocessors = work.multiprocessors;
    }
    loaded(checking, work);
  };
}

VariantSpec take_offer() {
  if (!offered)
    fail(Cause::bad_file, "It does not compile: its WARPGLASS_VARIANT line is left out by the preprocessor.");
  return *std::exchange(offered, std::nullopt);
}

HostFunction load_for_gpu(const user::Build& build, const user::GpuCode& code, bool probed,
                          CubinLoader load_cubin, VariantSpec& spec) {
  if (build.form == user::Form::kernel)
    return checked(load_cubin(build.lone, code.bytes, code.entry, probed));
  if (open_library_in_memory(code.bytes) == nullptr)
    fail(Cause::unavailable, "The built kernel cannot be loaded: {}.", printable(library_error()));
  spec = take_offer();
  return checked(spec.launch);
}

HostFunction load_for_interpreter(const user::Build& build, VariantSpec& spec) {
  const auto device = host_context().device = std::make_shared<Device>(build.modules, user::file_alias);
  device->source_flaws = build.source_flaws;
  if (build.form == user::Form::kernel) {
    device->add_kernel(device.get(), build.entry.c_str());
    return checked([lone = build.lone, handle = device.get()](Launcher& launcher, const Work& work) {
      lone.issue(launcher, lone.launch_for(work, handle), work);
    });
  }
  device->load_host_code(build.host_code);
  spec = take_offer();
  return checked(spec.launch);
}

Variant& loaded_variant() {
  static Variant variant;
  return variant;
}

}  // namespace

HostContext& host_context() {
  static HostContext context;
  return context;
}

const Variant& load_build(const user::Build& build, bool on_gpu, CubinLoader load_cubin) {
  Variant& variant = loaded_variant();
  if (on_gpu && !build.gpu.bytes.empty())
    variant.host_code["cuda"] = load_for_gpu(build, build.gpu, false, load_cubin, variant.spec);
  if (!build.modules.empty()) variant.host_code["emulator"] = load_for_interpreter(build, variant.spec);
  user::describe_build(variant, build);
  register_loaded_variant(variant);
  return variant;
}

void load_probed(const user::Build& build, const user::GpuCode& code, CubinLoader load_cubin) {
  VariantSpec unused;
  loaded_variant().probed = load_for_gpu(build, code, true, load_cubin, unused);
  register_loaded_variant(loaded_variant());
}

int crashed_line() { return host_context().device ? host_context().device->calling_line() : 0; }

bool is_device_address(std::uintptr_t address) { return ptx::Memory::is_device_address(address); }

}  // namespace capture
}  // namespace warpglass
