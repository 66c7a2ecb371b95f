// A trap. Adding one is a read and then a write. All threads that read the same count
// write the same sum back, so of all their additions one survives.
// __syncwarp makes the emulator's lanes move in step, as a GPU's do anyway.
#include "cuda/dialect/dialect.cuh"

namespace {

__device__ int luma(uchar4 p) { return (299 * p.x + 587 * p.y + 114 * p.z) / 1000; }

__global__ void count(const uchar4* in, unsigned* counts, int pixels) {
  for (int i = thread_in_grid(); i < pixels; i += threads_in_grid()) {
    int bin = luma(in[i]);
    unsigned before = counts[bin];
    __syncwarp();
    counts[bin] = before + 1;
  }
}

// One thread walks through the 256 counts.
__global__ void accumulate(const unsigned* counts, unsigned char* levels, int pixels) {
  unsigned long long at_most = 0;
  for (int bin = 0; bin < 256; ++bin) {
    at_most += counts[bin];
    levels[bin] = (255 * at_most + pixels / 2) / pixels;
  }
}

__global__ void apply(const uchar4* in, uchar4* out, const unsigned char* levels,
                      int pixels) {
  for (int i = thread_in_grid(); i < pixels; i += threads_in_grid()) {
    uchar4 p = in[i];
    unsigned char g = levels[luma(p)];
    out[i] = make_uchar4(g, g, g, p.w);
  }
}

void launch(const Job& job) {
  auto* counts = job.scratch<unsigned>(256);
  auto* levels = job.scratch<unsigned char>(256);
  job.zero(counts, 256);
  Config config = {job.grid_or(job.blocks_to_fill_gpu(job.pixels())), job.block};
  job.launch<count>("count", config, job.in, counts, job.pixels());
  job.launch<accumulate>("accumulate", {1, 1}, counts, levels, job.pixels());
  job.launch<apply>("apply", config, job.in, job.out, levels, job.pixels());
}

WARPGLASS_VARIANT(launch,
                  .lesson = "A histogram without atomics: most counts are lost.",
                  .kind = Kind::trap, .block = {256},
                  .footprint = {Footprint::Shape::run}, .strides = true,
                  .fix = "textbook", .races = true);

}  // namespace
