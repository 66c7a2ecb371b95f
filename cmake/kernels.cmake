# CUDA code compares int with the unsigned built-in variables, unrolls by pragma, and reuses memory as other types.
set(WARPGLASS_EMULATED_FLAGS -Wno-sign-compare -Wno-unknown-pragmas -fno-math-errno -fno-strict-aliasing)

# A call before every access through a pointer and at every basic block, to hooks that cuda/recorder defines.
# Any optimisation would move a read below the bounds check that follows it. -fno-weak keeps these slow copies
# of inline functions from replacing the rest of the program's.
set(WARPGLASS_RECORDED_FLAGS -O0 -g1 -fno-weak -fno-exceptions -fno-stack-protector -ffp-contract=off -DWARPGLASS_RECORDED
  -fsanitize=kernel-address -fsanitize-coverage=trace-pc --param=asan-instrumentation-with-call-threshold=0
  --param=asan-stack=0 --param=asan-globals=0)

set(WARPGLASS_CAN_RECORD OFF)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(WARPGLASS_CAN_RECORD ON)
endif()

function(warpglass_recorded_flavour result path)
  set(stem "${PROJECT_BINARY_DIR}/flavours/${path}.recorded")
  add_custom_command(OUTPUT "${stem}.s"
    COMMAND warpglass_instrument source "${path}" "${PROJECT_SOURCE_DIR}/${path}" "${stem}.cpp"
    COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -w -fPIE ${WARPGLASS_EMULATED_FLAGS} ${WARPGLASS_RECORDED_FLAGS}
      "-I${PROJECT_SOURCE_DIR}" -MMD -MF "${stem}.d" -MQ "${stem}.s" -S "${stem}.cpp" -o "${stem}.plain"
    COMMAND warpglass_instrument assembly "${path}" "${stem}.plain" "${stem}.s"
    DEPENDS warpglass_instrument "${PROJECT_SOURCE_DIR}/${path}" DEPFILE "${stem}.d"
    COMMENT "Instrumenting ${path}" VERBATIM)
  set(${result} "${stem}.s" PARENT_SCOPE)
endfunction()

# A kernel file whose comment names --fmad=false is built with it.
function(warpglass_rounding file gpu_source)
  file(STRINGS "${file}" asked REGEX "--fmad=false")
  if(asked)
    set_source_files_properties("${gpu_source}" PROPERTIES COMPILE_OPTIONS --fmad=false)
  endif()
endfunction()

# warpglass_kernels(NAME FILES...)
# Builds each kernel file in four flavours: emulated and recorded with the host compiler, and, if there is nvcc,
# timed and probed. Those two share a source file, since most of nvcc's time goes on its own headers.
function(warpglass_kernels name)
  set(sources)
  foreach(file IN LISTS ARGN)
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${file}")
    set(stem "${PROJECT_BINARY_DIR}/flavours/${path}")
    set(once "#define WARPGLASS_THIS_FILE \"${path}\"\n#include \"${path}\"\n")
    file(CONFIGURE OUTPUT "${stem}.emulated.cpp" CONTENT "${once}")
    set_source_files_properties("${stem}.emulated.cpp" PROPERTIES COMPILE_OPTIONS "${WARPGLASS_EMULATED_FLAGS}")
    list(APPEND sources "${stem}.emulated.cpp")
    if(WARPGLASS_CAN_RECORD)
      warpglass_recorded_flavour(recorded "${path}")
      list(APPEND sources "${recorded}")
    endif()
    if(WARPGLASS_HAS_CUDA)
      file(CONFIGURE OUTPUT "${stem}.gpu.cu"
        CONTENT "${once}#include \"cuda/dialect/probe.cuh\"\nnamespace probed {\n#include \"${path}\"\n}\n")
      list(APPEND sources "${stem}.gpu.cu")
      warpglass_rounding("${file}" "${stem}.gpu.cu")
    endif()
  endforeach()
  warpglass_library(${name} ${sources} LINKS warpglass_emulator)
  warpglass_embed(${name} ${ARGN})
endfunction()

# warpglass_nested_kernels(NAME FILES...)
# Adds kernels that launch kernels. They are linked with the device runtime in a module of their own, because it
# can slow any kernel that shares one with it.
function(warpglass_nested_kernels name)
  set(gpu_sources)
  foreach(file IN LISTS ARGN)
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${file}")
    set(stem "${PROJECT_BINARY_DIR}/flavours/${path}")
    foreach(flavour emulated.cpp gpu.cu)
      file(CONFIGURE OUTPUT "${stem}.${flavour}" CONTENT "#define WARPGLASS_THIS_FILE \"${path}\"\n#include \"${path}\"\n")
    endforeach()
    set_source_files_properties("${stem}.emulated.cpp" PROPERTIES COMPILE_OPTIONS "${WARPGLASS_EMULATED_FLAGS}")
    target_sources(${name}_objects PRIVATE "${stem}.emulated.cpp")
    list(APPEND gpu_sources "${stem}.gpu.cu")
    warpglass_rounding("${file}" "${stem}.gpu.cu")
  endforeach()
  warpglass_embed(${name} ${ARGN})
  if(NOT WARPGLASS_HAS_CUDA)
    return()
  endif()
  add_library(${name}_nested STATIC ${gpu_sources})
  target_link_libraries(${name}_nested PRIVATE warpglass_options)
  # The device linker needs machine code.
  set(architectures "${CMAKE_CUDA_ARCHITECTURES}")
  if(architectures MATCHES "-virtual")
    set(architectures ${WARPGLASS_SUPPORTED_ARCHITECTURES})
    list(FILTER architectures INCLUDE REGEX "0$|^61$|^75$")
    list(TRANSFORM architectures APPEND -real)
  endif()
  set_target_properties(${name}_nested PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON
    CUDA_ARCHITECTURES "${architectures}")
  target_link_libraries(${name} INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${name}_nested>")
endfunction()
