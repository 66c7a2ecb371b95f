file(GLOB baselines CONFIGURE_DEPENDS */simd.cpp)
warpglass_library(warpglass_cpu baseline.cpp cpu_backend.cpp ${baselines} LINKS warpglass_core PkgConfig::hwy)
warpglass_variant_sources(warpglass_cpu ${baselines})
