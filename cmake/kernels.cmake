# CUDA code compares int with the unsigned built-in variables, unrolls by pragma, and reuses memory as other types.
set(WARPGLASS_EMULATED_FLAGS -Wno-sign-compare -Wno-unknown-pragmas -fno-math-errno -fno-strict-aliasing)

# clang makes PTX with no toolkit. The last flag chooses today's launch calls for the host.
set(WARPGLASS_CLANG_FLAGS -x cuda -nocudainc -nocudalib --cuda-path=/none --cuda-gpu-arch=sm_75 -Wno-c++11-narrowing
  -Xclang -target-sdk-version=11.0)
find_program(WARPGLASS_CLANG NAMES clang++ clang++-22 clang++-19 clang++-16 clang++-14)

# warpglass_embed_ptx(NAME FILES...)
# Builds the kernels' PTX into the program, for the interpreter.
function(warpglass_embed_ptx name)
  if(WARPGLASS_HAS_CUDA)
    separate_arguments(flags UNIX_COMMAND "${CMAKE_CUDA_FLAGS}")
    set(compile "${CMAKE_CUDA_COMPILER}" -ccbin "$<IF:$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>,${CMAKE_CUDA_HOST_COMPILER},g++>" ${flags}
      -arch=compute_75 -lineinfo -ptx)
    set(no_fusing --fmad=false)
  elseif(WARPGLASS_CLANG)
    set(compile "${WARPGLASS_CLANG}" ${WARPGLASS_CLANG_FLAGS} -include cuda/compiler/include/without_toolkit.cuh
      --cuda-device-only -Xclang -target-feature -Xclang +ptx64 -O2 -gline-directives-only -S)
    set(no_fusing -ffp-contract=off)
  else()
    message(STATUS "There is neither nvcc nor clang, so the kernels of ${name} cannot be looked into")
    return()
  endif()
  foreach(file IN LISTS ARGN)
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${file}")
    set(ptx "${PROJECT_BINARY_DIR}/flavours/${path}.ptx")
    file(STRINGS "${file}" asked REGEX "--fmad=false")
    set(rounding)
    if(asked)
      set(rounding ${no_fusing})
    endif()
    add_custom_command(OUTPUT "${ptx}"
      COMMAND ${compile} ${rounding} -std=c++20 -w "-I${PROJECT_SOURCE_DIR}" -DWARPGLASS_THIS_FILE=0
        -MD -MF "${ptx}.d" -MT "${ptx}" "${file}" -o "${ptx}"
      DEPENDS "${file}" DEPFILE "${ptx}.d" COMMENT "Making PTX of ${path}" VERBATIM)
    list(APPEND files "${ptx}")
    list(APPEND names "ptx/${path}")
  endforeach()
  warpglass_embed(${name} ${files} AS ${names})
endfunction()

# A kernel file whose comment names --fmad=false is built with it.
function(warpglass_rounding file gpu_source)
  file(STRINGS "${file}" asked REGEX "--fmad=false")
  if(asked)
    set_source_files_properties("${gpu_source}" PROPERTIES COMPILE_OPTIONS --fmad=false)
  endif()
endfunction()

# warpglass_kernels(NAME FILES...)
# Builds each kernel file in four flavours: emulated, as PTX, and, if there is nvcc, timed and probed. Those two
# share a source file, since most of nvcc's time goes on its own headers.
function(warpglass_kernels name)
  set(sources)
  foreach(file IN LISTS ARGN)
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${file}")
    set(stem "${PROJECT_BINARY_DIR}/flavours/${path}")
    set(once "#define WARPGLASS_THIS_FILE \"${path}\"\n#include \"${path}\"\n")
    file(CONFIGURE OUTPUT "${stem}.emulated.cpp" CONTENT "${once}")
    set_source_files_properties("${stem}.emulated.cpp" PROPERTIES COMPILE_OPTIONS "${WARPGLASS_EMULATED_FLAGS}")
    list(APPEND sources "${stem}.emulated.cpp")
    if(WARPGLASS_HAS_CUDA)
      file(CONFIGURE OUTPUT "${stem}.gpu.cu"
        CONTENT "${once}#include \"cuda/dialect/probe.cuh\"\nnamespace probed {\n#include \"${path}\"\n}\n")
      list(APPEND sources "${stem}.gpu.cu")
      warpglass_rounding("${file}" "${stem}.gpu.cu")
    endif()
  endforeach()
  warpglass_library(${name} ${sources} LINKS warpglass_emulator)
  warpglass_embed(${name} ${ARGN})
  warpglass_embed_ptx(${name} ${ARGN})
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
  # clang cannot build kernels that launch kernels.
  warpglass_embed_ptx(${name} ${ARGN})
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
