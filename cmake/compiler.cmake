if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# What all of the project's own code is compiled with.
add_library(warpglass_options INTERFACE)
target_include_directories(warpglass_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(warpglass_options INTERFACE WARPGLASS_VERSION="${PROJECT_VERSION}")
set(host_flags -Wall -Wextra -Wshadow -Wpedantic $<$<BOOL:${WARPGLASS_WERROR}>:-Werror>)
set(nvcc_flags -Xcompiler=-Wall,-Wextra -Wno-deprecated-gpu-targets $<$<BOOL:${WARPGLASS_WERROR}>:--Werror=all-warnings>)
target_compile_options(warpglass_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>"
  "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_flags}>"
  # The reference must round the same way on every processor.
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>")

# warpglass_library(NAME SOURCES... [LINKS LIBRARIES...])
# An object library, because variants register themselves and would vanish from a static one.
function(warpglass_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINKS)
  add_library(${name}_objects OBJECT ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name}_objects PUBLIC warpglass_options ${arg_LINKS})
  add_library(${name} INTERFACE)
  target_link_libraries(${name} INTERFACE ${name}_objects)
  target_sources(${name} INTERFACE "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<TARGET_OBJECTS:${name}_objects>>")
endfunction()

# warpglass_batch(NAMES...)
# Many small files read the same headers and instantiate the same templates, so a target's are compiled as one. Their
# file-local names must therefore differ.
function(warpglass_batch)
  if(DEFINED CMAKE_UNITY_BUILD)
    return()
  endif()
  foreach(name ${ARGN})
    set_target_properties(${name}_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endforeach()
endfunction()

# warpglass_compile_quickly(LEVEL NAMES...)
# For code that spends its time waiting. The first build is shorter with less optimisation.
function(warpglass_compile_quickly level)
  foreach(name ${ARGN})
    target_compile_options(${name}_objects PRIVATE $<$<CONFIG:Release>:${level}>)
    if(level STREQUAL -Og)
      # At this level, GCC gives false warnings about its own library.
      target_compile_options(${name}_objects PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
    endif()
  endforeach()
endfunction()
