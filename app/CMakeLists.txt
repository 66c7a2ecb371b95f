set(backends warpglass_documents warpglass_cpu warpglass_kernels warpglass_libraries warpglass_capture warpglass_portable warpglass_render)
file(GLOB worker CONFIGURE_DEPENDS worker/*.cpp)
if(WARPGLASS_HAS_CUDA)
  warpglass_library(warpglass_wiring ${worker} wiring.cpp wiring_cuda.cpp LINKS ${backends} warpglass_interop)
else()
  warpglass_library(warpglass_wiring ${worker} wiring.cpp wiring_no_cuda.cpp LINKS ${backends})
endif()

file(GLOB_RECURSE gui CONFIGURE_DEPENDS gui/*.cpp)
warpglass_library(warpglass_gui ${gui} LINKS warpglass_lab warpglass_wiring warpglass_render imgui_backends PkgConfig::scripts)

file(GLOB cli CONFIGURE_DEPENDS cli/*.cpp)
warpglass_library(warpglass_cli ${cli} LINKS warpglass_gui CLI11::CLI11)

warpglass_batch(warpglass_gui warpglass_cli warpglass_wiring)
warpglass_compile_quickly(-O1 warpglass_gui warpglass_wiring)
warpglass_compile_quickly(-Og warpglass_cli)

add_executable(warpglass main.cpp)
target_link_libraries(warpglass PRIVATE warpglass_cli)
set_target_properties(warpglass PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
