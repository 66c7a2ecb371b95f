// Reads along rows and writes along columns. A warp's stores lie whole rows apart, so
// each takes a memory sector to itself and uses an eighth of it.
#include "cuda/dialect/dialect.cuh"

namespace {

__global__ void transpose(const uchar4* in, uchar4* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[x * height + y] = in[y * width + x];
}

void launch(const Job& job) {
  job.launch<transpose>("transpose", {job.grid_of_tiles(), job.block}, job.in, job.out,
                        job.width, job.height);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "Strided: the reads are coalesced, the writes are not.",
                  .block = {32, 8}, .footprint = {Footprint::Shape::tile},
                  .best_emulated = true);

}  // namespace
