file(GLOB baselines CONFIGURE_DEPENDS */simd.cpp)
warpglass_library(warpglass_cpu baseline.cpp cpu_backend.cpp luma.cpp openblas.cpp ${baselines} LINKS warpglass_run PkgConfig::hwy)
warpglass_variant_sources(warpglass_cpu ${baselines})
# The networks and the sums must unroll to stay in registers. Vectors of unknown size cannot be struct members.
target_compile_options(warpglass_cpu_objects PRIVATE -O3)
target_compile_definitions(warpglass_cpu_objects PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# Highway includes each file several times, so they cannot be compiled as one. Their headers are read once instead.
target_precompile_headers(warpglass_cpu_objects PRIVATE <algorithm> <cmath> <functional> <stop_token> <vector>
  "$<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:<immintrin.h$<ANGLE-R>>")
