// OpenCL is loaded by name, and its few calls and constants are declared here, so that a build needs none of
// it.

#include <algorithm>
#include <map>

#include "core/base/dynamic_library.hpp"
#include "core/base/text.hpp"
#include "core/run/device.hpp"
#include "portable/backends.hpp"

namespace warpglass {
namespace {

constexpr unsigned device_type = 0x1000;
constexpr unsigned device_units = 0x1002;
constexpr unsigned device_group_size = 0x1004;
constexpr unsigned device_item_sizes = 0x1005;
constexpr unsigned device_local_bytes = 0x1023;
constexpr unsigned device_name = 0x102B;
constexpr unsigned device_version = 0x102F;
constexpr unsigned program_log = 0x1183;
constexpr unsigned kernel_group_size = 0x11B0;
constexpr unsigned event_start = 0x1282;
constexpr unsigned event_end = 0x1283;
constexpr std::uint64_t gpu_type = 4;
constexpr std::uint64_t any_type = 0xFFFFFFFF;
constexpr std::uint64_t with_profiling = 2;
constexpr std::uint64_t read_and_write = 1;

template <class Result = int, class... Arguments>
Result call(const char* function, Arguments... arguments) {
  static void* const library = open_library("libOpenCL.so.1");
  void* address = library != nullptr ? find_function(library, function) : nullptr;
  if (address == nullptr)
    fail(
        Cause::unavailable,
        "OpenCL's loader is not installed. Install ocl-icd-libopencl1, and a driver such as pocl-opencl-icd.");
  return reinterpret_cast<Result (*)(Arguments...)>(address)(arguments...);
}

void check(const char* function, int status) {
  constexpr int last_memory_status = -6;
  if (status != 0)
    fail(status <= -4 && status >= last_memory_status ? Cause::out_of_memory : Cause::failed,
         "OpenCL's {} failed with status {}.", function, status);
}

template <class... Arguments>
void checked(const char* function, Arguments... arguments) {
  check(function, call(function, arguments...));
}

// For the functions that return an object, and their status through a last argument.
template <class... Arguments>
Device::Memory create(const char* function, const char* release, Arguments... arguments) {
  int status = 0;
  void* object = call<void*>(function, arguments..., &status);
  check(function, status);
  return {object, [release](void* each) { call(release, each); }};
}

template <class T>
T property(void* device, unsigned which) {
  T value{};
  checked("clGetDeviceInfo", device, which, sizeof value, &value, nullptr);
  return value;
}

std::string text_property(void* device, unsigned which) {
  return printable(property<std::array<char, 1024>>(device, which).data());
}

std::vector<void*> all_devices() {
  std::array<void*, 16> platforms{};
  unsigned count = 0;
  call("clGetPlatformIDs", unsigned{platforms.size()}, platforms.data(), &count);
  std::vector<void*> devices;
  for (void* platform : std::span(platforms).first(std::min<std::size_t>(count, platforms.size()))) {
    std::array<void*, 16> found{};
    unsigned here = 0;
    if (call("clGetDeviceIDs", platform, any_type, unsigned{found.size()}, found.data(), &here) == 0)
      devices.insert(devices.end(), found.begin(), found.begin() + std::min<std::size_t>(here, found.size()));
  }
  return devices;
}

bool is_gpu(void* device) { return (property<std::uint64_t>(device, device_type) & gpu_type) != 0; }

class OpenClDevice final : public Device {
 public:
  explicit OpenClDevice(int number) : number_(number) {}

  BackendInfo open() override {
    const std::vector<void*> devices = all_devices();
    if (devices.empty())
      fail(Cause::unavailable,
           "OpenCL has no device. Install your GPU's OpenCL driver, or pocl-opencl-icd to use the CPU.");
    BackendInfo info{.name = "opencl"};
    for (void* device : devices)
      info.devices.push_back(text_property(device, device_name) + (is_gpu(device) ? "" : " (software)"));
    if (number_ >= std::ssize(devices))
      fail(Cause::bad_request, "OpenCL has no device {}. From 0, they are: {}.", number_,
           joined(info.devices));
    const auto chosen = static_cast<std::size_t>(
        number_ >= 0 ? number_
                     : (std::ranges::find_if(devices, is_gpu) - devices.begin()) % std::ssize(devices));
    device_ = devices[chosen];
    context_ = create("clCreateContext", "clReleaseContext", nullptr, 1U, &device_, nullptr, nullptr);
    queue_ = create("clCreateCommandQueue", "clReleaseCommandQueue", context_.get(), device_, with_profiling);
    info.processor = is_gpu(device_) ? Processor::gpu : Processor::cpu;
    info.device = "OpenCL on " + info.devices[chosen];
    info.details = fmt::format("{}, {}", text_property(device_, device_version),
                               counted(property<unsigned>(device_, device_units), "compute unit"));
    const auto sides = property<std::array<std::size_t, 16>>(device_, device_item_sizes);
    info.limits.block_threads = static_cast<unsigned>(property<std::size_t>(device_, device_group_size));
    info.limits.block = {static_cast<unsigned>(sides[0]), static_cast<unsigned>(sides[1]),
                         static_cast<unsigned>(sides[2])};
    info.limits.shared_bytes = static_cast<unsigned>(property<std::uint64_t>(device_, device_local_bytes));
    return info;
  }

  void close() override {
    editor_.clear();
    queue_.reset();
    context_.reset();
  }

  Memory allocate(std::size_t bytes) override {
    return create("clCreateBuffer", "clReleaseMemObject", context_.get(), read_and_write, bytes, nullptr);
  }

  void write(void* buffer, const void* data, std::size_t bytes) override {
    checked("clEnqueueWriteBuffer", queue_.get(), buffer, 1U, std::size_t{0}, bytes, data, 0U, nullptr,
            nullptr);
  }

  void read(void* buffer, void* data, std::size_t bytes) override {
    checked("clEnqueueReadBuffer", queue_.get(), buffer, 1U, std::size_t{0}, bytes, data, 0U, nullptr,
            nullptr);
  }

  double run(const Plan& plan, Buffers buffers) override {
    void* kernel = kernel_of(plan);
    unsigned index = 0;
    for (void* buffer : {buffers.in, buffers.out, buffers.weights})
      checked("clSetKernelArg", kernel, index++, sizeof buffer, &buffer);
    for (const int number : {plan.size.width, plan.size.height, radius_for(plan)})
      checked("clSetKernelArg", kernel, index++, sizeof number, &number);
    const Launch& launch = plan.launches.at(0);
    const std::array<std::size_t, 3> local{launch.block.x, launch.block.y, launch.block.z};
    const std::array<std::size_t, 3> global{local[0] * launch.grid.x, local[1] * launch.grid.y,
                                            local[2] * launch.grid.z};
    void* event = nullptr;
    const int status = call("clEnqueueNDRangeKernel", queue_.get(), kernel, 3U, nullptr, global.data(),
                            local.data(), 0U, nullptr, &event);
    if (status != 0) explain_refusal(kernel, launch, status);
    const Memory releases_it(event, [](void* each) { call("clReleaseEvent", each); });
    checked("clFinish", queue_.get());
    const auto nanoseconds = [&](unsigned which) {
      std::uint64_t time = 0;
      checked("clGetEventProfilingInfo", event, which, sizeof time, &time, nullptr);
      return time;
    };
    return static_cast<double>(nanoseconds(event_end) - nanoseconds(event_start)) / 1e3;
  }

 private:
  void explain_refusal(void* kernel, const Launch& launch, int status) const {
    std::size_t most = 0;
    checked("clGetKernelWorkGroupInfo", kernel, device_, kernel_group_size, sizeof most, &most, nullptr);
    if (launch.block.count() > static_cast<double>(most))
      fail(Cause::invalid_launch, "A work-group of {} is more than this kernel allows here: {}.",
           grouped(launch.block.count()), most);
    check("clEnqueueNDRangeKernel", status);
  }

  void* kernel_of(const Plan& plan) {
    Memory& kernel = editor_[plan.variant];
    if (kernel) return kernel.get();
    const char* text = plan.variant->source("opencl").data();
    const Memory program =
        create("clCreateProgramWithSource", "clReleaseProgram", context_.get(), 1U, &text, nullptr);
    if (call("clBuildProgram", program.get(), 1U, &device_, "", nullptr, nullptr) != 0) {
      std::array<char, 8192> log{};
      call("clGetProgramBuildInfo", program.get(), device_, program_log, log.size() - 1, log.data(), nullptr);
      fail(Cause::failed, "OpenCL could not compile the kernel: {}", printable(log.data()));
    }
    kernel = create("clCreateKernel", "clReleaseKernel", program.get(), "run");
    return kernel.get();
  }

  int number_;
  void* device_ = nullptr;
  Memory context_;
  Memory queue_;
  std::map<const Variant*, Memory> editor_;
};

}  // namespace

std::unique_ptr<Backend> start_opencl(int device) {
  return make_device_backend(std::make_unique<OpenClDevice>(device));
}

}  // namespace warpglass
