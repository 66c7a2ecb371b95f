
#include "core/base/embedded.hpp"
#include "core/run/device.hpp"
#include "portable/backends.hpp"
#include "portable/openacc/call.hpp"
#include "portable/openacc_module.hpp"

namespace warpglass {
namespace {

constexpr std::string_view folder = "portable/openacc/";
constexpr const char* remedy = "install gcc's nvptx offloading (gcc-offload-nvptx) and build again";

class OpenAccDevice final : public Device {
 public:
  BackendInfo open() override {
    const std::string_view bytes = embedded_file("openacc.so");
    if (bytes.empty()) fail(Cause::unavailable, "This build's compiler has no OpenACC. Build with GCC.");
    module_.library = open_library_in_memory(bytes);
    if (module_.library == nullptr)
      fail(Cause::unavailable, "Its module did not load: {}. Install libgomp1.", library_error());
    if (module_.function<bool()>("runs_on_host")()) {
      return {.name = "openacc",
              .device = "OpenACC on the host, one core",
              .details = WARPGLASS_OFFLOADS
                             ? "no NVIDIA GPU answered, so the loops run as plain loops"
                             : fmt::format("built without offloading; to use a GPU, {}", remedy)};
    }
    return {.name = "openacc",
            .processor = Processor::gpu,
            .device = fmt::format("OpenACC on {}", module_.gpu_name()),
            .details = "offloaded by GCC; timed by the clock"};
  }

  Memory allocate(std::size_t bytes) override {
    void* memory = module_.function<void*(std::size_t)>("acc_malloc")(bytes);
    if (memory == nullptr) throw std::bad_alloc();
    return {memory, module_.function<void(void*)>("acc_free")};
  }

  void write(void* buffer, const void* data, std::size_t bytes) override {
    module_.function<void(void*, const void*, std::size_t)>("acc_memcpy_to_device")(buffer, data, bytes);
  }

  void read(void* buffer, void* data, std::size_t bytes) override {
    module_.function<void(void*, void*, std::size_t)>("acc_memcpy_from_device")(data, buffer, bytes);
  }

  double run(const Plan& plan, Buffers buffers) override {
    const Size size = plan.size;
    const int count =
        !plan.operation->takes_picture() ? static_cast<int>(plan.work(nullptr, nullptr).setting("n")) : 0;
    const Call call{static_cast<const Rgba*>(buffers.in),
                    static_cast<Rgba*>(buffers.out),
                    static_cast<const float*>(buffers.weights),
                    size.width,
                    size.height,
                    radius_for(plan),
                    count};
    auto* const loop = module_.function<void(const Call&)>("run_" + plan.job.op);
    return clock_us([&] { loop(call); });
  }

 private:
  OpenAccModule module_;
};

}  // namespace

std::unique_ptr<Backend> start_openacc(int /*device*/) {
  return make_device_backend(std::make_unique<OpenAccDevice>());
}

void register_portable_variants() {
  register_ports("portable/opencl/", "opencl");
  for (const std::string& name : embedded_names(folder)) {
    const std::string path = std::string(folder) + name;
    add_variant({.op = folder_name(path), .name = "directives", .order = baseline_order - 1, .path = path},
                "openacc",
                {.lesson = "The plain loop under a directive: the compiler makes the launch.",
                 .kind = Kind::baseline});
  }
}

}  // namespace warpglass
