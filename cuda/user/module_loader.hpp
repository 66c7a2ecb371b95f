// Loads a build into this process, for good. Only a child process does so, and for one build.
#pragma once

#include "core/model/backend.hpp"
#include "cuda/user/toolchain.hpp"

namespace warpglass::user {

// Makes host code of NVRTC's cubin. It is null in a build without CUDA.
using CubinLoader = HostCode (*)(const GpuCode& code, const Reading& reading, bool probed);

// Registers it as its operation's variant `yours`. Fails if it calls something that nothing defines.
const Variant& load_build(const Build& build, bool on_gpu, CubinLoader load_cubin);
void load_probed(const Build& build, const GpuCode& code, CubinLoader load_cubin);

// What the loaded host code is run against.
struct HostContext {
  const void* pixels = nullptr;  // the picture in host memory
  const BackendInfo* backend = nullptr;
  std::vector<Launch> launches;  // of its last run
};

HostContext& host_context();

// An emulator on which a kernel that strays far out of its buffers harms nothing.
std::unique_ptr<Backend> make_roomy_emulator(BackendInfo info);

}  // namespace warpglass::user
