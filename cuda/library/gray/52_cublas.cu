// Gray is a matrix of pixels times a vector of weights. But cuBLAS wants floats, and
// converting there and back costs more than the whole job: a library pays off only
// when the data already has its shape.
#include "cuda/dialect/dialect.cuh"
#include "cuda/library/cublas.cuh"

namespace {

__global__ void to_floats(const uchar4* in, float* matrix, int pixels) {
  int i = thread_in_grid();
  if (i >= pixels) return;
  uchar4 p = in[i];
  matrix[i] = p.x;
  matrix[pixels + i] = p.y;
  matrix[2 * pixels + i] = p.z;
}

__global__ void to_pixels(const uchar4* in, const float* grays, uchar4* out,
                          int pixels) {
  int i = thread_in_grid();
  if (i < pixels) out[i] = make_uchar4(grays[i], grays[i], grays[i], in[i].w);
}

void launch(const Job& job) {
  int pixels = job.pixels();
  const float weights[] = {.299f, .587f, .114f};
  const float one = 1;
  const float zero = 0;
  auto* matrix = job.scratch<float>(3 * pixels);
  auto* grays = job.scratch<float>(pixels);
  Config config = {pieces(pixels, 256), 256};

  job.launch<to_floats>("to_floats", config, job.in, matrix, pixels);
  WARPGLASS_CALL(cublasSgemv_v2, cublas_for(job), CUBLAS_OP_N, pixels, 3, &one, matrix,
                 pixels, job.upload(weights, 3), 1, &zero, grays, 1);
  job.launch<to_pixels>("to_pixels", config, job.in, grays, job.out, pixels);
}

WARPGLASS_VARIANT(launch,
                  .lesson = "A matrix-vector product: the wrong library for the job.",
                  .kind = Kind::library, .why_unavailable = why_no_cublas);

}  // namespace
