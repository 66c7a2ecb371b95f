// For a toolkit without cuBLAS: the functions that the stand-in runtime supplies.
#pragma once

#include <cuda_runtime_api.h>
#include <library_types.h>

typedef struct cublasContext* cublasHandle_t;
typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH } cublasMath_t;

#define WARPGLASS_AS(name) asm(#name "_v2")
#define WARPGLASS_PRODUCT(T) cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const T*
#define WARPGLASS_BLAS(letter, T) \
  cublasStatus_t cublas##letter##gemm(WARPGLASS_PRODUCT(T), const T*, int, const T*, int, const T*, T*, int) WARPGLASS_AS(cublas##letter##gemm); \
  cublasStatus_t cublas##letter##gemmBatched(WARPGLASS_PRODUCT(T), const T* const*, int, const T* const*, int, const T*, T* const*, int, int); \
  cublasStatus_t cublas##letter##gemmStridedBatched(WARPGLASS_PRODUCT(T), const T*, int, long long, const T*, int, long long, const T*, T*, int, long long, int); \
  cublasStatus_t cublas##letter##gemv(cublasHandle_t, cublasOperation_t, int, int, const T*, const T*, int, const T*, int, const T*, T*, int) WARPGLASS_AS(cublas##letter##gemv); \
  cublasStatus_t cublas##letter##axpy(cublasHandle_t, int, const T*, const T*, int, T*, int) WARPGLASS_AS(cublas##letter##axpy); \
  cublasStatus_t cublas##letter##scal(cublasHandle_t, int, const T*, T*, int) WARPGLASS_AS(cublas##letter##scal); \
  cublasStatus_t cublas##letter##dot(cublasHandle_t, int, const T*, int, const T*, int, T*) WARPGLASS_AS(cublas##letter##dot); \
  cublasStatus_t cublas##letter##nrm2(cublasHandle_t, int, const T*, int, T*) WARPGLASS_AS(cublas##letter##nrm2);

extern "C" {
cublasStatus_t cublasCreate(cublasHandle_t*) WARPGLASS_AS(cublasCreate);
cublasStatus_t cublasDestroy(cublasHandle_t) WARPGLASS_AS(cublasDestroy);
cublasStatus_t cublasSetStream(cublasHandle_t, cudaStream_t) WARPGLASS_AS(cublasSetStream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t, cublasPointerMode_t) WARPGLASS_AS(cublasSetPointerMode);
cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t);
const char* cublasGetStatusName(cublasStatus_t);
const char* cublasGetStatusString(cublasStatus_t);
cublasStatus_t cublasSetVector(int, int, const void*, int, void*, int);
cublasStatus_t cublasGetVector(int, int, const void*, int, void*, int);
cublasStatus_t cublasSetMatrix(int, int, int, const void*, int, void*, int);
cublasStatus_t cublasGetMatrix(int, int, int, const void*, int, void*, int);
WARPGLASS_BLAS(S, float)
WARPGLASS_BLAS(D, double)
}
