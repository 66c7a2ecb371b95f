// Instructions that only compute capability 9.0 has: wgmma, and the tensor memory accelerator (TMA) with its
// barriers. Files in cuda/hopper may include this. The PTX manual defines the layouts and the descriptors.
#pragma once

#include <cuda.h>
#include <cuda_fp16.h>

#include <stdexcept>

namespace {

[[maybe_unused]] inline const char* why_no_hopper() {
  int major = 0;
  if (cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0) != cudaSuccess) cudaGetLastError();
  return major == 9
             ? nullptr
             : "It needs a GPU of compute capability 9.0, such as an H100. No other GPU has its instructions.";
}

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// mbarrier: a barrier in shared memory. A round ends when enough threads have arrived and all the bytes that
// they announced have been copied. Arriving and waiting are separate, so a thread can do only one of them.
class Barrier {
 public:
  __device__ void set_up(int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals));
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }
  __device__ void arrive_and_expect(unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
                 "r"(bytes)
                 : "memory");
  }
  // Rounds count from 0. Waiting for round -1 returns at once.
  __device__ void wait_for(int round) {
    for (int ended = 0; ended == 0;) {  // NOLINT(bugprone-infinite-loop): the instruction sets it
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
          : "=r"(ended)
          : "r"(shared_address(this)), "r"(round & 1)
          : "memory");
    }
  }

 private:
  [[maybe_unused]] unsigned long long state_;
};

// What the TMA copies at once. It swizzles each row's eight pieces of 16 bytes, against bank conflicts, and
// wgmma expects that order.
struct alignas(1024) Square {
  half cells[64][64];
};

// Describes a matrix to the TMA. Its rows must start at multiples of 16 bytes.
inline CUtensorMap tensor_map(const half* matrix, unsigned rows, unsigned columns, unsigned pitch) {
  static void* const encode = [] {
    void* found = nullptr;
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000, cudaEnableDefault);
    return found;
  }();
  const cuuint64_t sides[] = {columns, rows};
  const cuuint64_t row_bytes = pitch * sizeof(half);
  const cuuint32_t square[] = {64, 64};
  const cuuint32_t steps[] = {1, 1};
  CUtensorMap map{};
  if (encode == nullptr ||
      reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
          &map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, const_cast<half*>(matrix), sides, &row_bytes, square,
          steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
          CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS)
    throw std::runtime_error("The driver could not describe a matrix to the tensor memory accelerator.");
  return map;
}

// Starts a copy, which tells the barrier when it is done. Cells beyond the matrix's edges become zeros.
__device__ inline void start_copy(Square& to, const CUtensorMap& map, int row, int column, Barrier& done) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::
          "r"(shared_address(&to)),
      "l"(&map), "r"(column), "r"(row), "r"(shared_address(&done))
      : "memory");
}

// The fields are the start, the distance to the next 64 columns and to the next 8 rows, and the swizzle. The
// first three count in 16 bytes.
__device__ inline unsigned long long descriptor(const Square& square) {
  return shared_address(&square) / 16 | sizeof(Square) / 16 << 16 | 1024ULL / 16 << 32 | 1ULL << 62;
}

#define WARPGLASS_SUMS_4(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define WARPGLASS_SUMS_16(i) \
  WARPGLASS_SUMS_4(i), WARPGLASS_SUMS_4((i) + 4), WARPGLASS_SUMS_4((i) + 8), WARPGLASS_SUMS_4((i) + 12)
#define WARPGLASS_SUMS_64(i) \
  WARPGLASS_SUMS_16(i), WARPGLASS_SUMS_16((i) + 16), WARPGLASS_SUMS_16((i) + 32), WARPGLASS_SUMS_16((i) + 48)

// wgmma: four warps start to add the product of a 64 x 64 and a 64 x 256 matrix to their sums.
__device__ inline void start_product(float (&sums)[128], const Square& a, const Square (&b)[4]) {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
  for (int i = 0; i < 64; i += 16) {
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
        "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
        "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
        "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, "
        "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, "
        "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, "
        "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, "
        "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127}, "
        "%128, %129, 1, 1, 1, 0, 1;"
        : WARPGLASS_SUMS_64(0), WARPGLASS_SUMS_64(64)
        : "l"(descriptor(a) + i * sizeof(half) / 16), "l"(descriptor(b[0]) + i * sizeof a.cells[0] / 16));
  }
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits until at most this many products are under way. It names the sums, so that no use of them moves
// before it.
template <int Pending>
__device__ inline void wait_for_products(float (&sums)[128]) {
  asm volatile("wgmma.wait_group.sync.aligned %128;"
               : WARPGLASS_SUMS_64(0), WARPGLASS_SUMS_64(64)
               : "n"(Pending)
               : "memory");
}

}  // namespace
