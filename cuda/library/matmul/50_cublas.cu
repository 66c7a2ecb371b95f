// cuBLAS keeps matrices by columns, so it sees ours transposed. The transpose of a b is
// that of b times that of a, so the two simply change places.
#include "cuda/dialect/dialect.cuh"
#include "cuda/library/cublas.cuh"

namespace {

void launch(const Job& job) {
  int m = job.setting("m");
  int n = job.setting("n");
  int k = job.setting("k");
  const float one = 1;
  const float zero = 0;
  WARPGLASS_CALL(cublasSgemm_v2, cublas_for(job), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k,
                 &one, job.buffer<float>("b"), n, job.buffer<float>("a"), k, &zero,
                 job.output<float>(), n);
}

WARPGLASS_VARIANT(launch, .lesson = "cublasSgemm, in full float precision.",
                  .kind = Kind::library, .why_unavailable = why_no_cublas);

}  // namespace
