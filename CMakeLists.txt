cmake_minimum_required(VERSION 3.25)
project(warpglass VERSION 0.1.0 LANGUAGES C CXX)

option(WARPGLASS_TESTS "Build the tests" ON)
option(WARPGLASS_CUDA "Use the CUDA Toolkit, if there is one" ON)
option(WARPGLASS_WERROR "Treat warnings as errors" ON)

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/cuda.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

add_subdirectory(core)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(render)
add_subdirectory(app)

if(WARPGLASS_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
