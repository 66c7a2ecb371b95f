// A convolution is a product of spectra, so the time hardly depends on the radius.
// An FFT wraps round at the edges; padding with repeated pixels hides that.
#include <cufft.h>

#include "core/operations/gaussian.hpp"
#include "cuda/dialect/dialect.cuh"
#include "cuda/library/shared_library.hpp"

namespace {

// Four planes, each `padded` large, with the picture `radius` in from their corner.
__global__ void to_planes(const uchar4* in, float* planes, int2 size, int2 padded,
                          int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= padded.x || y >= padded.y) return;
  uchar4 p = in[clamp(y - radius, size.y) * size.x + clamp(x - radius, size.x)];
  const unsigned char channels[] = {p.x, p.y, p.z, p.w};
  for (int c = 0; c < 4; ++c)
    planes[(c * padded.y + y) * static_cast<std::size_t>(padded.x) + x] = channels[c];
}

// The spectrum of symmetric weights is a sum of cosines. The inverse FFT does not
// divide.
__global__ void response(float* gains, int length, warpglass::Gaussian gaussian) {
  int k = thread_in_grid();
  if (k >= length) return;
  float sum = 0;
  for (int d = -gaussian.radius; d <= gaussian.radius; ++d) {
    sum +=
        gaussian.weights[gaussian.radius + d] * cospif(2.f * (k * d % length) / length);
  }
  gains[k] = sum / length;
}

__global__ void multiply(float2* spectra, const float* across, const float* down,
                         int2 size) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= size.x || y >= size.y) return;
  float gain = across[x] * down[y];
  for (int c = 0; c < 4; ++c) {
    float2& value = spectra[(c * size.y + y) * static_cast<std::size_t>(size.x) + x];
    value = {value.x * gain, value.y * gain};
  }
}

__global__ void to_pixels(const float* planes, uchar4* out, int2 size, int2 padded,
                          int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= size.x || y >= size.y) return;
  auto at = [&](int c) {
    return planes[(c * padded.y + y + radius) * static_cast<std::size_t>(padded.x) + x +
                  radius] +
           .5f;
  };
  out[y * size.x + x] = make_uchar4(at(0), at(1), at(2), at(3));
}

// cuFFT is fast for even lengths whose factors are 2, 3, 5 and 7.
int smooth_length(int at_least) {
  for (int length = at_least + at_least % 2;; length += 2) {
    int rest = length;
    for (int factor : {2, 3, 5, 7}) {
      while (rest % factor == 0) rest /= factor;
    }
    if (rest == 1) return length;
  }
}

// Making a plan is slow, so the last one is kept. Its work space is the job's scratch.
template <cufftType Type>
cufftHandle plan_for(const Job& job, int2 padded) {
  static cufftHandle plan = 0;
  static int2 planned = {0, 0};
  static std::size_t work_bytes = 0;
  if (planned.x != padded.x || planned.y != padded.y) {
    if (plan != 0) WARPGLASS_CALL(cufftDestroy, plan);
    plan = planned.x = 0;
    int sides[] = {padded.y, padded.x};
    WARPGLASS_CALL(cufftCreate, &plan);
    WARPGLASS_CALL(cufftSetAutoAllocation, plan, 0);
    WARPGLASS_CALL(cufftMakePlanMany, plan, 2, sides, nullptr, 1, 0, nullptr, 1, 0,
                   Type, 4, &work_bytes);
    planned = padded;
  }
  WARPGLASS_CALL(cufftSetWorkArea, plan, job.scratch<char>(work_bytes + 1));
  WARPGLASS_CALL(cufftSetStream, plan, job.stream());
  return plan;
}

void launch(const Job& job) {
  warpglass::Gaussian gaussian(job.work());
  int r = gaussian.radius;
  int2 size = {job.width, job.height};
  int2 padded = {smooth_length(size.x + 2 * r), smooth_length(size.y + 2 * r)};
  int2 half = {padded.x / 2 + 1,
               padded.y};  // the rest of a real signal's spectrum mirrors this
  auto* planes = job.scratch<float>(std::size_t{4} * padded.x * padded.y);
  auto* spectra = job.scratch<float2>(std::size_t{4} * half.x * half.y);
  auto* across = job.scratch<float>(padded.x);
  auto* down = job.scratch<float>(padded.y);
  auto over = [](int2 area) {
    return Config{{pieces(area.x, 32), pieces(area.y, 8)}, {32, 8}};
  };

  job.launch<to_planes>("to_planes", over(padded), job.in, planes, size, padded, r);
  job.launch<response>("response", {pieces(padded.x, 256), 256}, across, padded.x,
                       gaussian);
  job.launch<response>("response", {pieces(padded.y, 256), 256}, down, padded.y,
                       gaussian);
  WARPGLASS_CALL(cufftExecR2C, plan_for<CUFFT_R2C>(job, padded), planes, spectra);
  job.launch<multiply>("multiply", over(half), spectra, across, down, half);
  WARPGLASS_CALL(cufftExecC2R, plan_for<CUFFT_C2R>(job, padded), spectra, planes);
  job.launch<to_pixels>("to_pixels", over(size), planes, job.out, size, padded, r);
}

const char* why_unavailable() {
  return warpglass::gpu::why_not_loaded(
      "cuFFT", {WARPGLASS_VERSIONED("libcufft.so", CUFFT_VER_MAJOR)});
}

WARPGLASS_VARIANT(launch, .lesson = "Through the FFT: the same cost for every radius.",
                  .kind = Kind::library, .why_unavailable = why_unavailable);

}  // namespace
