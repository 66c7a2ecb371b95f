#pragma once

#include "cuda/dialect/dialect.cuh"
#include "cuda/runtime/cuda_error.hpp"

namespace {

struct Luma {
  __host__ __device__ int operator()(uchar4 p) const {
    return (299 * p.x + 587 * p.y + 114 * p.z) / 1000;
  }
};

// CUB is called twice: with no work space to learn how much it needs, then to run.
template <class Call>
void run_cub(const Job& job, Call call) {
  std::size_t bytes = 0;
  warpglass::gpu::check(call(nullptr, bytes), "planning a CUB call");
  warpglass::gpu::check(call(job.scratch<char>(bytes), bytes), "running CUB");
}

}  // namespace
