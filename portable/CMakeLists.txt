warpglass_library(warpglass_portable opencl_device.cpp openacc_device.cpp fortran_device.cpp LINKS warpglass_run ${CMAKE_DL_LIBS})
warpglass_batch(warpglass_portable)
file(GLOB kernels CONFIGURE_DEPENDS opencl/*/*.cl)
file(GLOB loops CONFIGURE_DEPENDS openacc/*/*.cpp)
warpglass_embed(warpglass_portable ${kernels} ${loops})

# The loops are a library of their own, kept inside the program and loaded on demand: libgomp starts a GPU as it
# loads. The link fails while CUDA's ptxas is on the PATH, so the compiler gets the system's alone. GCC 12's
# table of offloaded code is not position-independent, hence notext.
set(compile "${CMAKE_COMMAND}" -E env PATH=/usr/bin:/bin "${CMAKE_CXX_COMPILER}" -std=c++20 -O2 -shared -fPIC -fopenacc
  -fno-math-errno -fcf-protection=none -fno-stack-protector -Wl,-z,notext
  "-I${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/openacc/whereabouts.cpp")
set(module "${CMAKE_CURRENT_BINARY_DIR}/openacc.so")
set(offloads false)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  execute_process(COMMAND ${compile} -foffload=nvptx-none -o "${module}.trial" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  set(target disable)
  if(status EQUAL 0)
    set(target nvptx-none)
    set(offloads true)
  endif()
  add_custom_command(OUTPUT "${module}" COMMAND ${compile} -foffload=${target} ${loops} -o "${module}"
    DEPENDS ${loops} openacc/whereabouts.cpp openacc/call.hpp COMMENT "Building the OpenACC module" VERBATIM)
  warpglass_embed(warpglass_portable "${module}" AS openacc.so)
endif()
target_compile_definitions(warpglass_portable_objects PRIVATE WARPGLASS_OFFLOADS=${offloads})
