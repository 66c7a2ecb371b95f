// The sum need not wait for the largest number: when a larger one comes, the sum so far
// is scaled down to match. So one pass finds both, and the second finds the row in the
// cache. Loads are 16 bytes wide, and __expf is the hardware's own, less exact exp.
#include "cuda/dialect/dialect.cuh"

namespace {

// The sum of exp(x - largest) over some numbers.
struct Partial {
  float largest;
  float sum;
};

__device__ Partial merge(Partial p, Partial q) {
  float largest = fmaxf(p.largest, q.largest);
  return {largest,
          p.sum * __expf(p.largest - largest) + q.sum * __expf(q.largest - largest)};
}

__device__ Partial merge_warp(Partial own) {
  for (int distance = 16; distance > 0; distance /= 2)
    own = merge(own, {__shfl_xor_sync(~0u, own.largest, distance),
                      __shfl_xor_sync(~0u, own.sum, distance)});
  return own;
}

__global__ void softmax(const float* x, float* out, int rows, int n) {
  if (blockIdx.x >= rows) return;
  // A row need not start or end on a multiple of 16 bytes. Up to three numbers at each
  // end are left over, and the first threads take one each.
  int begin = blockIdx.x * n;
  int end = begin + n;
  int first = min((begin + 3) / 4 * 4, end);
  int last = max(end / 4 * 4, first);
  int t = threadIdx.x;
  int single = begin + t < first ? begin + t : last + t - (first - begin);

  // The lowest float, and not minus infinity, whose difference from itself is no
  // number.
  const Partial nothing = {-3.4028235e38f, 0};
  Partial own = single < end ? merge(nothing, {x[single], 1}) : nothing;
#pragma unroll 4
  for (int i = first / 4 + t; i < last / 4; i += blockDim.x) {
    float4 v = reinterpret_cast<const float4*>(x)[i];
    float most = fmaxf(fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w)), own.largest);
    own = {most, own.sum * __expf(own.largest - most) + __expf(v.x - most) +
                     __expf(v.y - most) + __expf(v.z - most) + __expf(v.w - most)};
  }

  __shared__ Partial of_warp[32];
  own = merge_warp(own);
  if (t % 32 == 0) of_warp[t / 32] = own;
  __syncthreads();
  own = merge_warp(t % 32 < blockDim.x / 32 ? of_warp[t % 32] : nothing);

  float scale = 1 / own.sum;
  auto share = [&](float value) { return __expf(value - own.largest) * scale; };
  if (single < end) out[single] = share(x[single]);
#pragma unroll 4
  for (int i = first / 4 + t; i < last / 4; i += blockDim.x) {
    float4 v = reinterpret_cast<const float4*>(x)[i];
    reinterpret_cast<float4*>(out)[i] =
        make_float4(share(v.x), share(v.y), share(v.z), share(v.w));
  }
}

void launch(const Job& job) {
  unsigned rows = job.setting("rows");
  unsigned n = job.setting("n");
  job.launch<softmax>("softmax", {job.grid_or(rows), job.block, 0, {n, 1}},
                      job.input<float>(), job.output<float>(), rows, n);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "Online: the largest number and the sum in one pass.",
                  .block = {512}, .rules = only_x(32, 32),
                  .footprint = {Footprint::Shape::tile});

}  // namespace
