// In place of the course's timer.h.
#pragma once

class GpuTimer {
 public:
  GpuTimer() {
    for (cudaEvent_t& event : events_) cudaEventCreate(&event);
  }
  ~GpuTimer() {
    for (cudaEvent_t event : events_) cudaEventDestroy(event);
  }

  void Start() { cudaEventRecord(events_[0]); }
  void Stop() { cudaEventRecord(events_[1]); }

  float Elapsed() {
    float milliseconds = 0;
    cudaEventSynchronize(events_[1]);
    cudaEventElapsedTime(&milliseconds, events_[0], events_[1]);
    return milliseconds;
  }

 private:
  cudaEvent_t events_[2]{};
};
