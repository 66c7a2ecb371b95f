#pragma once

#include <functional>
#include <memory>

#include "core/model/plan.hpp"

namespace warpglass {

// What OpenGL, OpenCL and OpenACC each have to offer to be a back end. All calls come from one thread, and
// block.
class Device {
 public:
  using Memory = std::shared_ptr<void>;

  // Every ported kernel takes these, then the width, the height and the radius.
  struct Buffers {
    void* in;
    void* out;
    void* weights;
  };

  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  // The first call. Fails with the reason and the remedy.
  virtual BackendInfo open() = 0;
  // The last call, after all buffers have gone.
  virtual void close() {}
  virtual Memory allocate(std::size_t bytes) = 0;
  virtual void write(void* buffer, const void* data, std::size_t bytes) = 0;
  virtual void read(void* buffer, void* data, std::size_t bytes) = 0;
  // Returns the microseconds that it took.
  virtual double run(const Plan& plan, Buffers buffers) = 0;
};

// Opens the device on a thread of its own, because each of these APIs ties its context to one. Fails as
// open() does.
std::unique_ptr<Backend> make_device_backend(std::unique_ptr<Device> device);

// The operation's `radius`, and its Gaussian weights; zeros where it has none.
int radius_for(const Plan& plan);
std::vector<float> weights_for(const Plan& plan);

// Adds `backend` to the variants that the embedded files under `folder` are ports of. A file is OP/NN_name.*,
// as the CUDA rung whose launch it shares, and its first line is its lesson.
void register_ports(std::string_view folder, const char* backend);

}  // namespace warpglass
