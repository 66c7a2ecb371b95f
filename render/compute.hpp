// The `gl` back end: compute shaders.
#pragma once

#include "core/run/device.hpp"
#include "core/run/live_runner.hpp"

namespace warpglass::render {

// In a hidden window's context. Call it on the main thread. Fails with the reason and the remedy.
std::unique_ptr<Backend> start_gl(int device);

// For the current context: dispatches straight into the buffer that the window draws from.
std::unique_ptr<LiveRunner> make_gl_live_runner();

// The current context's device, if it is hardware that has compute shaders; otherwise empty.
std::string hardware_for_compute();

}  // namespace warpglass::render
