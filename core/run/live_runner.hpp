#pragma once

#include "core/run/result.hpp"

namespace warpglass {

// Launches an already checked plan once a frame, on the thread that owns OpenGL, without waiting for
// the GPU. A launch is skipped, and false returned, while the GPU is measuring or is frames behind.
class LiveRunner {
 public:
  LiveRunner() = default;
  LiveRunner(const LiveRunner&) = delete;
  LiveRunner& operator=(const LiveRunner&) = delete;
  virtual ~LiveRunner() = default;

  [[nodiscard]] virtual std::string device() const = 0;
  // Fails, with the reason, where the GPU cannot write into this context's buffers.
  virtual void check_interop() = 0;
  virtual void share_buffer(unsigned gl_buffer) = 0;
  virtual void release_buffer() = 0;
  virtual bool launch_into_shared_buffer(const Result& checked) = 0;

  virtual bool launch_and_download(const Result& checked) = 0;
  // The last download of this plan, once, when it has arrived. Valid until the next launch.
  virtual const Pixel* take_download(const PlanPtr& plan) = 0;

  // Kernel times of this plan's launches that have finished since the last call.
  virtual Samples take_times(const PlanPtr& plan) = 0;
};

}  // namespace warpglass
