file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
warpglass_library(warpglass_ptx ${sources} LINKS warpglass_model PkgConfig::hwy)
warpglass_batch(warpglass_ptx)
# Its functions are named after instructions, as those for floats are.
set_source_files_properties(instructions/integers.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The loops over a warp's lanes must become vector instructions. Each further instruction set costs build time.
set_source_files_properties(vector_ops.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math"
  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_NEON|HWY_EMU128|HWY_SCALAR))")
