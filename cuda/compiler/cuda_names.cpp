#include "cuda/compiler/cuda_names.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace warpglass::user {
namespace {

constexpr std::string_view prefixes =
    "__ cuda CUDA cublas cufft curand cusparse cuComplex cuFloat cuDouble cooperative_groups thrust nvcuda "
    "nv_ nvtx npp tex1D tex2D tex3D texCube surf1D surf2D surf3D surfCube atomic make_ half "
    "rsqrt rcbrt rhypot rnorm normcdf norm3d norm4d sinpi cospi sincos erfinv erfcinv erfcx cyl_bessel fdivide";
constexpr std::string_view whole_names =
    "cub dim3 Dim3 std min max umin umax llmin llmax ullmin ullmax norm normf clock clock64 clock_t "
    "isnan isinf isfinite signbit";
constexpr std::string_view vector_elements =
    "char uchar short ushort int uint long ulong longlong ulonglong float double";

// No other name of CUDA's is as close to one of these as a misspelling is, unless it extends it.
constexpr std::string_view common_names =
    "threadIdx blockIdx blockDim gridDim warpSize __global__ __device__ __host__ __shared__ __constant__ "
    "__restrict__ __forceinline__ __launch_bounds__ __syncthreads __syncwarp __threadfence __ballot_sync "
    "__shfl_down_sync __shfl_xor_sync atomicAdd atomicSub atomicExch make_uchar4 cudaMalloc cudaMemcpy cudaMemset "
    "cudaFree cudaSuccess cudaError_t cudaDeviceSynchronize cudaGetLastError cudaGetErrorString cudaMemcpyToSymbol "
    "cudaMemcpyHostToDevice cudaMemcpyDeviceToHost cudaMemcpyDeviceToDevice checkCudaErrors";
constexpr std::string_view near_to_common =
    "atomicAnd make_char4 make_uchar1 make_uchar2 make_uchar3 cudaError";

// Underscores are easily miscounted, and capitals forgotten.
std::string letters_of(std::string_view name) {
  std::string letters = lower_case(std::string(name));
  std::erase(letters, '_');
  return letters;
}

}  // namespace

bool may_be_cuda(std::string_view name) {
  const std::size_t digit = name.find_first_of("1234");
  return (digit != std::string_view::npos && is_listed(vector_elements, name.substr(0, digit))) ||
         is_listed(whole_names, name) ||
         std::ranges::any_of(words_of(prefixes),
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool is_cuda_header(std::string_view name) {
  constexpr std::string_view starts =
      "cooperative_groups cub/ cuda/ thrust/ nvtx3/ cublas cufft curand cusolver cusparse cudnn npp nvToolsExt.h nvml.h nvrtc.h "
      "cuComplex.h cuda_fp cuda_bf16.h cuda_pipeline.h cuda_awbarrier.h cuda_gl_interop.h cuda_occupancy.h mma.h "
      "math_constants.h driver_types.h device_atomic_functions.h texture_fetch_functions.h sm_";
  return std::ranges::any_of(words_of(starts),
                             [&](std::string_view start) { return name.starts_with(start); });
}

std::string_view correct_spelling(std::string_view name) {
  if (name.size() > 40 || is_listed(common_names, name) || is_listed(near_to_common, name)) return {};
  for (const std::string_view common : words_of(common_names)) {
    if (edit_distance(letters_of(name), letters_of(common)) <= 1) return common;
  }
  return {};
}

}  // namespace warpglass::user
