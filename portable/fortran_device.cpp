// A user's Fortran subroutine. It gets host addresses that are present on the device, as OpenACC expects.
#include <cstring>

#include "core/base/text.hpp"
#include "core/run/device.hpp"
#include "portable/backends.hpp"
#include "portable/openacc_module.hpp"

namespace warpglass {
namespace {

class FortranDevice final : public Device {
 public:
  FortranDevice(LoneKernel kernel, std::string library, bool offloads)
      : kernel_(std::move(kernel)), library_(std::move(library)), offloads_(offloads) {}

  BackendInfo open() override {
    module_.library = open_library_in_memory(library_);
    if (module_.library == nullptr)
      fail(Cause::unavailable, "The built subroutine cannot be loaded: {}.", printable(library_error()));
    constexpr int host = 2;
    if (!offloads_) module_.function<void(int)>("acc_set_device_type")(host);
    if (module_.function<int()>("warpglass_runs_on_host")() != 0)
      return {.name = "openacc", .device = "Fortran on the host, one core"};
    return {.name = "openacc",
            .processor = Processor::gpu,
            .device = fmt::format("Fortran on {}", module_.gpu_name())};
  }

  Memory allocate(std::size_t bytes) override {
    const auto pages = std::make_shared<PageBuffer>(bytes);
    module_.function<void*(void*, std::size_t)>("acc_create")(pages->data(), bytes);
    return {pages->data(), [pages, release = module_.function<void(void*, std::size_t)>("acc_delete")](
                               void* data) { release(data, pages->size()); }};
  }

  void write(void* buffer, const void* data, std::size_t bytes) override {
    module_.function<void(void*, std::size_t)>("acc_update_device")(std::memcpy(buffer, data, bytes), bytes);
  }

  void read(void* buffer, void* data, std::size_t bytes) override {
    module_.function<void(void*, std::size_t)>("acc_update_self")(buffer, bytes);
    std::memcpy(data, buffer, bytes);
  }

  double run(const Plan& plan, Buffers buffers) override {
    if (kernel_.zeroed_bytes != 0)
      write(buffers.out, PageBuffer(kernel_.zeroed_bytes).data(), kernel_.zeroed_bytes);
    Work work = plan.work(buffers.in, buffers.out);
    auto steps =
        kernel_.repeats_setting.empty() ? 1 : static_cast<int>(work.setting(kernel_.repeats_setting.c_str()));
    for (Memory& turn : turns_) turn = steps > 1 ? allocate(plan.outputs.bytes()) : nullptr;
    auto* const call = module_.function<void(std::uint64_t*)>("warpglass_call");
    return clock_us([&] {
      for (; steps > 0; --steps) {
        work.output = steps > 1 ? turns_[static_cast<std::size_t>(steps % 2)].get() : buffers.out;
        call(kernel_.argument_words(work).data());
        work.input = work.output;
      }
    });
  }

  void close() override { turns_ = {}; }

 private:
  LoneKernel kernel_;
  std::string library_;
  bool offloads_;
  OpenAccModule module_;
  std::array<Memory, 2> turns_;  // for an operation with several steps
};

}  // namespace

std::unique_ptr<Backend> start_fortran(const LoneKernel& kernel, const std::string& library, bool offloads) {
  return make_device_backend(std::make_unique<FortranDevice>(kernel, library, offloads));
}

}  // namespace warpglass
