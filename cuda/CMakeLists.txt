file(GLOB instrument CONFIGURE_DEPENDS instrument/*.cpp)
list(FILTER instrument EXCLUDE REGEX "main\\.cpp$")
warpglass_library(warpglass_rewriting ${instrument})
add_executable(warpglass_instrument instrument/main.cpp)
target_link_libraries(warpglass_instrument PRIVATE warpglass_rewriting)

file(GLOB emulator CONFIGURE_DEPENDS emulator/*.cpp recorder/*.cpp)
warpglass_library(warpglass_emulator ${emulator} LINKS warpglass_core warpglass_rewriting Boost::context)
warpglass_precompile(warpglass_emulator)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*/*.cu)
warpglass_kernels(warpglass_kernels ${kernels})

if(WARPGLASS_HAS_CUDA)
  file(GLOB runtime CONFIGURE_DEPENDS runtime/*.cpp runtime/*.cu)
  warpglass_library(warpglass_cuda ${runtime} LINKS warpglass_core CUDA::cudart_static)
  warpglass_library(warpglass_interop interop/cuda_live_runner.cpp LINKS warpglass_cuda)
endif()

add_subdirectory(library)
