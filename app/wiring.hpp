// Which back ends this build has. CMake picks wiring_cuda.cpp or wiring_no_cuda.cpp.
#pragma once

#include "core/run/live_runner.hpp"
#include "core/run/lone_kernel.hpp"
#include "core/run/planning.hpp"
#include "cuda/capture/module_loader.hpp"

namespace warpglass {

// The OpenACC back end, running a user's subroutine.
std::unique_ptr<Backend> load_fortran(const LoneKernel& kernel, const std::string& library, bool offloads);

// With `wanted` set to a back end that needs no GPU, the GPU is not started.
Services make_services(std::string_view wanted = "auto");

// Completes the registry of variants. make_services() does so too.
void register_ports();

// A program that calls this first has OpenCL tried in a copy of itself, for which the call does not return.
void answer_opencl_trial(int argc, const char* const* argv);

// Those of a child process that runs a user's kernel.
Services make_child_services(bool with_gpu);

void add_cuda_backend(Backends& backends, bool for_users_code);
capture::CubinLoader cubin_loader();
// Null without a working CUDA device.
std::unique_ptr<LiveRunner> make_live_runner(const Services& services);

}  // namespace warpglass
