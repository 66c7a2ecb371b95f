set(backends warpglass_cpu warpglass_kernels warpglass_libraries)
if(WARPGLASS_HAS_CUDA)
  warpglass_library(warpglass_wiring wiring.cpp wiring_cuda.cpp LINKS ${backends} warpglass_interop)
else()
  warpglass_library(warpglass_wiring wiring.cpp wiring_no_cuda.cpp LINKS ${backends})
endif()

file(GLOB_RECURSE gui CONFIGURE_DEPENDS gui/*.cpp)
warpglass_library(warpglass_gui ${gui} LINKS warpglass_wiring warpglass_render imgui_backends PkgConfig::scripts)
warpglass_precompile(warpglass_gui imgui.h)

file(GLOB cli CONFIGURE_DEPENDS cli/*.cpp)
warpglass_library(warpglass_cli ${cli} LINKS warpglass_gui CLI11::CLI11)
warpglass_precompile(warpglass_cli nlohmann/json.hpp)

add_executable(warpglass main.cpp)
target_link_libraries(warpglass PRIVATE warpglass_cli)
set_target_properties(warpglass PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

install(TARGETS warpglass)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DOCDIR}")
foreach(package fonts-inter fonts-jetbrains-mono libimgui-dev)
  install(FILES "/usr/share/doc/${package}/copyright" DESTINATION "${CMAKE_INSTALL_DOCDIR}/licences" RENAME ${package} OPTIONAL)
endforeach()
