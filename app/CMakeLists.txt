set(backends warpglass_documents warpglass_cpu warpglass_kernels warpglass_libraries warpglass_capture warpglass_portable warpglass_render)
file(GLOB worker CONFIGURE_DEPENDS worker/*.cpp)
if(WARPGLASS_HAS_CUDA)
  warpglass_library(warpglass_wiring ${worker} wiring.cpp wiring_cuda.cpp LINKS ${backends} warpglass_interop)
else()
  warpglass_library(warpglass_wiring ${worker} wiring.cpp wiring_no_cuda.cpp LINKS ${backends})
endif()
warpglass_precompile(warpglass_wiring)

file(GLOB_RECURSE gui CONFIGURE_DEPENDS gui/*.cpp)
warpglass_library(warpglass_gui ${gui} LINKS warpglass_lab warpglass_wiring warpglass_render imgui_backends PkgConfig::scripts)
warpglass_precompile(warpglass_gui imgui.h)

file(GLOB cli CONFIGURE_DEPENDS cli/*.cpp)
warpglass_library(warpglass_cli ${cli} LINKS warpglass_gui CLI11::CLI11)
warpglass_precompile(warpglass_cli nlohmann/json.hpp)

# These many small files instantiate the same templates, so they are compiled in batches. Their file-local names must
# therefore differ.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(warpglass_gui_objects warpglass_cli_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
endif()

add_executable(warpglass main.cpp)
target_link_libraries(warpglass PRIVATE warpglass_cli)
set_target_properties(warpglass PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
