// cuSPARSE takes descriptions of the matrix and the two vectors, and some work space.
#include <cusparse.h>

#include <memory>

#include "cuda/dialect/dialect.cuh"
#include "cuda/library/shared_library.hpp"

namespace {

struct Destroy {
  void operator()(cusparseSpMatDescr_t matrix) const {
    WARPGLASS_CALL(cusparseDestroySpMat, matrix);
  }
  void operator()(cusparseDnVecDescr_t vector) const {
    WARPGLASS_CALL(cusparseDestroyDnVec, vector);
  }
};

std::unique_ptr<cusparseSpMatDescr, Destroy> describe_matrix(const Job& job) {
  cusparseSpMatDescr_t matrix = nullptr;
  WARPGLASS_CALL(cusparseCreateCsr, &matrix, job.setting("rows"),
                 job.setting("columns"), job.setting("entries"),
                 job.buffer<int>("row_starts"), job.buffer<int>("columns"),
                 job.buffer<float>("values"), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                 CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  return {matrix, {}};
}

std::unique_ptr<cusparseDnVecDescr, Destroy> describe_vector(float* numbers,
                                                             int count) {
  cusparseDnVecDescr_t vector = nullptr;
  WARPGLASS_CALL(cusparseCreateDnVec, &vector, count, numbers, CUDA_R_32F);
  return {vector, {}};
}

void launch(const Job& job) {
  static cusparseHandle_t cusparse = nullptr;  // for the life of the process
  if (cusparse == nullptr) WARPGLASS_CALL(cusparseCreate, &cusparse);
  WARPGLASS_CALL(cusparseSetStream, cusparse, job.stream());
  auto a = describe_matrix(job);
  auto x = describe_vector(job.buffer<float>("x"), job.setting("columns"));
  auto out = describe_vector(job.output<float>(), job.setting("rows"));
  const float one = 1;
  const float zero = 0;
  std::size_t bytes = 0;
  WARPGLASS_CALL(cusparseSpMV_bufferSize, cusparse, CUSPARSE_OPERATION_NON_TRANSPOSE,
                 &one, a.get(), x.get(), &zero, out.get(), CUDA_R_32F,
                 CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
  WARPGLASS_CALL(cusparseSpMV, cusparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
                 a.get(), x.get(), &zero, out.get(), CUDA_R_32F,
                 CUSPARSE_SPMV_ALG_DEFAULT, job.scratch<char>(bytes + 1));
}

const char* why_unavailable() {
  return warpglass::gpu::why_not_loaded(
      "cuSPARSE", {WARPGLASS_VERSIONED("libnvJitLink.so", __CUDACC_VER_MAJOR__),
                   WARPGLASS_VERSIONED("libcusparse.so", CUSPARSE_VER_MAJOR)});
}

WARPGLASS_VARIANT(launch, .lesson = "cusparseSpMV: balanced work, ready-made.",
                  .kind = Kind::library, .why_unavailable = why_unavailable);

}  // namespace
