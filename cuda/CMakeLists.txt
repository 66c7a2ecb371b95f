file(GLOB emulator CONFIGURE_DEPENDS emulator/*.cpp)
warpglass_library(warpglass_emulator ${emulator} LINKS warpglass_core Boost::context)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*/*.cu)
warpglass_kernels(warpglass_kernels ${kernels})

if(WARPGLASS_HAS_CUDA)
  file(GLOB runtime CONFIGURE_DEPENDS runtime/*.cpp runtime/*.cu)
  warpglass_library(warpglass_cuda ${runtime} LINKS warpglass_core CUDA::cudart_static)
  warpglass_library(warpglass_interop interop/cuda_live_runner.cpp LINKS warpglass_cuda)
endif()

add_subdirectory(library)
