// cuBLAS keeps matrices by columns, so a and b change places. Given 16-bit inputs, it
// uses the tensor cores by itself.
#include "cuda/dialect/dialect.cuh"
#include "cuda/library/cublas.cuh"

namespace {

void launch(const Job& job) {
  int m = job.setting("m");
  int n = job.setting("n");
  int k = job.setting("k");
  const float one = 1;
  const float zero = 0;
  WARPGLASS_CALL(cublasSgemmEx, cublas_for(job), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k,
                 &one, job.buffer<void>("b"), CUDA_R_16F, n, job.buffer<void>("a"),
                 CUDA_R_16F, k, &zero, job.output<float>(), CUDA_R_32F, n);
}

WARPGLASS_VARIANT(launch, .lesson = "cublasSgemmEx: 16-bit inputs, and sums in floats.",
                  .kind = Kind::library, .why_unavailable = why_no_cublas);

}  // namespace
