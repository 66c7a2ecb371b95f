#pragma once

#include <cublas_v2.h>

#include "cuda/dialect/dialect.cuh"
#include "cuda/library/shared_library.hpp"

namespace {

inline cublasHandle_t cublas_for(const Job& job) {
  static cublasHandle_t cublas = nullptr;  // for the life of the process
  if (cublas == nullptr) WARPGLASS_CALL(cublasCreate_v2, &cublas);
  WARPGLASS_CALL(cublasSetStream_v2, cublas, job.stream());
  return cublas;
}

inline const char* why_no_cublas() {
  return warpglass::gpu::why_not_loaded(
      "cuBLAS", {WARPGLASS_VERSIONED("libcublas.so", CUBLAS_VER_MAJOR)});
}

}  // namespace
