add_subdirectory(ptx)

file(GLOB emulator CONFIGURE_DEPENDS emulator/*.cpp)
warpglass_library(warpglass_emulator ${emulator} LINKS warpglass_run Boost::context)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*/*.cu)
warpglass_kernels(warpglass_kernels ${kernels})
file(GLOB nested CONFIGURE_DEPENDS nested/*/*.cu)
warpglass_nested_kernels(warpglass_kernels ${nested})
file(GLOB hopper CONFIGURE_DEPENDS hopper/*/*.cu)
warpglass_hopper_kernels(warpglass_kernels ${hopper})

if(WARPGLASS_HAS_CUDA)
  file(GLOB runtime CONFIGURE_DEPENDS runtime/*.cpp runtime/*.cu)
  warpglass_library(warpglass_cuda ${runtime} LINKS warpglass_run CUDA::cudart_static)
  warpglass_batch(warpglass_cuda)
  warpglass_library(warpglass_interop interop/cuda_live_runner.cpp LINKS warpglass_cuda)
endif()

list(JOIN WARPGLASS_CLANG_FLAGS "\",\"" clang_flags)
file(CONFIGURE OUTPUT generated/toolchain_settings.hpp CONTENT [[
#define WARPGLASS_CXX "@CMAKE_CXX_COMPILER@"
#define WARPGLASS_NVCC "@CMAKE_CUDA_COMPILER@"
#define WARPGLASS_NVCC_HOST_CXX "@CMAKE_CUDA_HOST_COMPILER@"
#define WARPGLASS_TRIAL_KEY "@WARPGLASS_TRIAL_KEY@"
#define WARPGLASS_LIBRARY_ROOTS "@CUDAToolkit_LIBRARY_ROOT@;@WARPGLASS_NPP_ROOT@"
#define WARPGLASS_CUDA_VERSION "@CUDAToolkit_VERSION@"
#define WARPGLASS_CLANG_FLAGS "@clang_flags@"
]] @ONLY)
warpglass_library(warpglass_toolkit toolkit/toolkit.cpp LINKS warpglass_base)
warpglass_embed(warpglass_toolkit "${PROJECT_SOURCE_DIR}/scripts/lib/toolkit.sh")
target_include_directories(warpglass_toolkit_objects PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/generated")

add_subdirectory(library)

# Users' files are built at run time, against these headers.
file(GLOB_RECURSE compiler CONFIGURE_DEPENDS compiler/*.cpp)
warpglass_library(warpglass_compiler ${compiler} LINKS warpglass_run warpglass_ptx warpglass_toolkit nlohmann_json::nlohmann_json)
file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" dialect/*.cuh compiler/include/*.* compiler/include/libraries/*
  "${PROJECT_SOURCE_DIR}/core/operations/*.hpp")
list(APPEND headers core/base/geometry.hpp core/model/launcher.hpp core/model/probe.hpp)
list(TRANSFORM headers PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE files)
list(TRANSFORM headers PREPEND headers/)
warpglass_embed(warpglass_compiler ${files} AS ${headers})

# The stand-in CUDA runtime. The program carries it, to link users' host code against it and to load it.
file(GLOB cudart CONFIGURE_DEPENDS capture/cudart/*.cpp)
add_library(warpglass_cudart SHARED ${cudart})
target_link_libraries(warpglass_cudart PRIVATE warpglass_options)
target_compile_options(warpglass_cudart PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(warpglass_cudart PROPERTIES UNITY_BUILD ON CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
warpglass_embed(warpglass_compiler "${CMAKE_CURRENT_BINARY_DIR}/libwarpglass_cudart.so" AS libwarpglass_cudart.so)

file(GLOB capture CONFIGURE_DEPENDS capture/*.cpp capture/program/*.cpp)
warpglass_library(warpglass_capture ${capture} LINKS warpglass_compiler)
warpglass_batch(warpglass_compiler warpglass_capture)
warpglass_compile_quickly(-O1 warpglass_compiler)
# What a loaded file may call in the program.
foreach(symbol _ZN9warpglass6module* _ZNK9warpglass4Work* _ZN9warpglass9radius_of* _ZN9warpglass8GaussianC* _ZN9warpglass5PlaneC*)
  target_link_options(warpglass_capture INTERFACE "LINKER:--export-dynamic-symbol=${symbol}")
endforeach()
