find_package(GTest REQUIRED)

file(GLOB test_kernels CONFIGURE_DEPENDS kernels/*/*.cu)
warpglass_kernels(warpglass_test_kernels ${test_kernels})
file(GLOB unit CONFIGURE_DEPENDS unit/*.cpp)
warpglass_library(warpglass_unit ${unit} LINKS warpglass_lab warpglass_wiring warpglass_test_kernels GTest::gtest_main)
warpglass_batch(warpglass_unit)
# Their short names for PTX's types would hide others.
set_source_files_properties(unit/ptx_form_list.cpp unit/ptx_forms.cpp unit/ptx_forms_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
warpglass_compile_quickly(-Og warpglass_unit)
add_executable(warpglass_tests)
target_link_libraries(warpglass_tests PRIVATE warpglass_unit)
target_compile_definitions(warpglass_unit_objects PRIVATE WARPGLASS_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

add_test(NAME unit COMMAND warpglass_tests --gtest_filter=-*cuda*:*_gl:*_opencl:*_openacc --gtest_brief=1)
add_test(NAME portable COMMAND xvfb-run -a $<TARGET_FILE:warpglass_tests> --gtest_filter=*_gl:*_opencl:*_openacc --gtest_brief=1)
set_tests_properties(portable PROPERTIES FAIL_REGULAR_EXPRESSION SKIPPED ENVIRONMENT POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl)
add_test(NAME gpu COMMAND warpglass_tests --gtest_filter=*cuda* --gtest_brief=1)
set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests")

# Compiled here too, so that the compiler and the linters see them without a fuzzing build.
warpglass_library(warpglass_fuzz_targets fuzz/targets.cpp LINKS warpglass_documents warpglass_ptx)

# The real program, plus a report of what each frame shows, a kernel that faults, and other computers' CUDA.
warpglass_kernels(warpglass_faulting_kernel "${CMAKE_CURRENT_SOURCE_DIR}/faulting/gray/90_faults.cu")
add_executable(warpglass_observed system/observed_main.cpp)
target_link_libraries(warpglass_observed PRIVATE warpglass_cli warpglass_faulting_kernel)
if(WARPGLASS_HAS_CUDA)
  target_sources(warpglass_observed PRIVATE system/refusing_cuda.cpp)
  target_link_options(warpglass_observed PRIVATE
    LINKER:--wrap=cudaMallocHost,--wrap=cudaHostRegister,--wrap=cudaGLGetDevices,--wrap=cudaDeviceGetAttribute)
endif()
set_target_properties(warpglass_tests warpglass_observed PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_test(NAME course COMMAND warpglass lesson --verify)

file(GLOB suites CONFIGURE_DEPENDS system/test_*.py)
foreach(suite IN LISTS suites)
  get_filename_component(name "${suite}" NAME_WE)
  string(REPLACE "test_" "" name "${name}")
  add_test(NAME ${name} COMMAND "${WARPGLASS_PYTHON}" -B "${suite}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "WARPGLASS_BIN=${PROJECT_BINARY_DIR}" TIMEOUT 900
    SKIP_REGULAR_EXPRESSION "Ran 0 tests")
endforeach()
