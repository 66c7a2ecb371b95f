// Bitonic sort: a network of compare-and-swap steps that any number of threads can
// share. Each step is a launch, because only a launch's end is a barrier for all
// blocks; a 4K picture takes 276. The index in each key's low half keeps it stable.
#include "cuda/dialect/dialect.cuh"

namespace {

using Key = unsigned long long;

__device__ int luma(uchar4 p) { return (299 * p.x + 587 * p.y + 114 * p.z) / 1000; }

__global__ void make_keys(const uchar4* in, Key* keys, int pixels) {
  for (int i = thread_in_grid(); i < pixels; i += threads_in_grid())
    keys[i] = static_cast<Key>(luma(in[i])) << 32 | i;
}

// Keys past the end count as infinite, so they never have to move.
__global__ void order_pairs(Key* keys, int pixels, int partner_bits) {
  for (int i = thread_in_grid(); i < pixels; i += threads_in_grid()) {
    int partner = i ^ partner_bits;
    if (partner < i || partner >= pixels) continue;
    Key first = keys[i];
    Key second = keys[partner];
    if (first > second) {
      keys[i] = second;
      keys[partner] = first;
    }
  }
}

__global__ void gather(const uchar4* in, const Key* keys, uchar4* out, int pixels) {
  for (int i = thread_in_grid(); i < pixels; i += threads_in_grid())
    out[i] = in[keys[i] & 0xFFFFFFFF];
}

void launch(const Job& job) {
  int pixels = job.pixels();
  Key* keys = job.scratch<Key>(pixels);
  Config config = {job.grid_or(job.blocks_to_fill_gpu(pixels)), job.block};
  job.launch<make_keys>("make_keys", config, job.in, keys, pixels);
  for (int sorted = 1; sorted < pixels; sorted *= 2) {
    job.launch<order_pairs>("flip", config, keys, pixels, 2 * sorted - 1);
    for (int distance = sorted / 2; distance > 0; distance /= 2) {
      job.launch<order_pairs>("merge", config, keys, pixels, distance);
    }
  }
  job.launch<gather>("gather", config, job.in, keys, job.out, pixels);
}

WARPGLASS_VARIANT(launch, .lesson = "Bitonic sort: simple steps, hundreds of launches.",
                  .block = {256}, .footprint = {Footprint::Shape::run},
                  .strides = true);

}  // namespace
