#pragma once

#include <array>

#include "cuda/runtime/device_launcher.hpp"

namespace warpglass::gpu {

struct RoundTripBuffers {
  const void* host_in;
  void* device_in;
  void* device_out;
  void* host_out;
  bool pinned = false;
};

// Upload, kernels and download. When the job asks for overlap, the picture goes in bands over three
// streams, so that one band travels up while another is computed and a third travels down.
class RoundTripRun {
 public:
  RoundTripRun(const Plan& plan, RoundTripBuffers buffers, DeviceLauncher& launcher, cudaStream_t kernels);

  std::vector<Span> run();
  RoundTrip time(const Effort& effort);

 private:
  struct Band {
    int first = 0;  // the output rows that it delivers
    int last = 0;
    int window_top = 0;  // the first of the input rows that it works on
    DeviceBuffer output{};
    std::array<Event, 6> marks{make_event(), make_event(), make_event(),
                               make_event(), make_event(), make_event()};
  };

  void queue(const Band& band, int& rows_uploaded);

  const Plan* plan_;
  RoundTripBuffers buffers_;
  DeviceLauncher* launcher_;
  cudaStream_t kernels_;
  Stream uploads_;
  Stream downloads_;
  Event start_ = make_event();
  int window_rows_;
  std::vector<Band> bands_;
};

}  // namespace warpglass::gpu
