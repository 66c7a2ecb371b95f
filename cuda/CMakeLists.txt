file(GLOB instrument CONFIGURE_DEPENDS instrument/*.cpp)
list(FILTER instrument EXCLUDE REGEX "main\\.cpp$")
warpglass_library(warpglass_rewriting ${instrument})
add_executable(warpglass_instrument instrument/main.cpp)
target_link_libraries(warpglass_instrument PRIVATE warpglass_rewriting warpglass_base)

file(GLOB emulator CONFIGURE_DEPENDS emulator/*.cpp recorder/*.cpp)
warpglass_library(warpglass_emulator ${emulator} LINKS warpglass_analysis warpglass_rewriting Boost::context)
warpglass_precompile(warpglass_emulator)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*/*.cu)
warpglass_kernels(warpglass_kernels ${kernels})
file(GLOB nested CONFIGURE_DEPENDS nested/*/*.cu)
warpglass_nested_kernels(warpglass_kernels ${nested})

if(WARPGLASS_HAS_CUDA)
  file(GLOB runtime CONFIGURE_DEPENDS runtime/*.cpp runtime/*.cu)
  warpglass_library(warpglass_cuda ${runtime} LINKS warpglass_run CUDA::cudart_static)
  warpglass_library(warpglass_interop interop/cuda_live_runner.cpp LINKS warpglass_cuda)
endif()

list(JOIN WARPGLASS_EMULATED_FLAGS "\",\"" emulated_flags)
list(JOIN WARPGLASS_RECORDED_FLAGS "\",\"" recorded_flags)
file(CONFIGURE OUTPUT generated/toolchain_settings.hpp CONTENT [[
#define WARPGLASS_CXX "@CMAKE_CXX_COMPILER@"
#define WARPGLASS_NVCC "@CMAKE_CUDA_COMPILER@"
#define WARPGLASS_NVCC_HOST_CXX "@CMAKE_CUDA_HOST_COMPILER@"
#define WARPGLASS_TRIAL_KEY "@WARPGLASS_TRIAL_KEY@"
#define WARPGLASS_LIBRARY_ROOTS "@CUDAToolkit_LIBRARY_ROOT@;@WARPGLASS_NPP_ROOT@"
#define WARPGLASS_CUDA_VERSION "@CUDAToolkit_VERSION@"
#define WARPGLASS_EMULATED_FLAGS "@emulated_flags@"
#define WARPGLASS_RECORDED_FLAGS "@recorded_flags@"
]] @ONLY)
warpglass_library(warpglass_toolkit toolkit/toolkit.cpp LINKS warpglass_base)
warpglass_embed(warpglass_toolkit "${PROJECT_SOURCE_DIR}/scripts/lib/toolkit.sh")
target_include_directories(warpglass_toolkit_objects PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/generated")

add_subdirectory(library)

# Users' files are built at run time, against these headers and with the same flags as the kernels above.
file(GLOB user CONFIGURE_DEPENDS user/*.cpp)
warpglass_library(warpglass_user ${user} LINKS warpglass_emulator warpglass_toolkit)
warpglass_precompile(warpglass_user)
file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" dialect/* user/include/*
  "${PROJECT_SOURCE_DIR}/core/operations/*.hpp")
list(APPEND headers core/base/geometry.hpp core/model/launcher.hpp core/model/probe.hpp)
list(TRANSFORM headers PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE files)
list(TRANSFORM headers PREPEND headers/)
warpglass_embed(warpglass_user ${files} AS ${headers})
# What a loaded file may call in the program.
foreach(symbol _ZN9warpglass8emulator* _ZN9warpglass6module* _ZNK9warpglass4Work* _ZN9warpglass9radius_of*
    _ZN9warpglass8GaussianC* _ZN9warpglass5PlaneC* warpglass_site warpglass_bare_store __asan_* __sanitizer_*)
  target_link_options(warpglass_user INTERFACE "LINKER:--export-dynamic-symbol=${symbol}")
endforeach()
