// Loads a build into this process, for good. Only a child process does so, and for one build.
#pragma once

#include "core/model/backend.hpp"
#include "core/run/lone_kernel.hpp"
#include "cuda/compiler/toolchain.hpp"

namespace warpglass::capture {

class Device;

// Makes host code of a lone kernel's cubin. It is null in a build without CUDA.
using CubinLoader = HostFunction (*)(const LoneKernel& kernel, const std::string& cubin,
                                     const std::string& entry, bool probed);

// Registers it as its operation's variant `yours`.
const Variant& load_build(const user::Build& build, bool on_gpu, CubinLoader load_cubin);
void load_probed(const user::Build& build, const user::GpuCode& code, CubinLoader load_cubin);

// What the loaded host code is run against.
struct HostContext {
  const void* pixels = nullptr;  // the picture in host memory
  const BackendInfo* backend = nullptr;
  std::vector<Launch> launches;  // of its last run
  std::shared_ptr<Device> device;
};

HostContext& host_context();

// For the report of a crash in the loaded host code.
int crashed_line();
bool is_device_address(std::uintptr_t address);

}  // namespace warpglass::capture
