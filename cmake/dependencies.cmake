# Everything comes from the system; scripts/lib/setup.sh lists the Debian packages.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(Boost CONFIG REQUIRED COMPONENTS context)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(dw REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET
  stb cgif libpng libjpeg libexif libwebp libwebpdemux libheif>=1.13 libtiff-4>=4.5 lcms2)
# Only the headers: the libraries are loaded on first use.
pkg_check_modules(ffmpeg REQUIRED libavformat>=59.27 libavcodec libavdevice libavutil libswscale)
pkg_check_modules(scripts REQUIRED IMPORTED_TARGET fontconfig fribidi)

function(has_glad result python)
  execute_process(COMMAND "${python}" -c "import glad.plugin" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(WARPGLASS_PYTHON python3 HINTS /usr/bin VALIDATOR has_glad DOC "A Python that has GLAD 2")
if(NOT WARPGLASS_PYTHON)
  message(FATAL_ERROR "No Python with GLAD 2 was found. Install python3-glad (Debian 12, Ubuntu 24.04 or newer).")
endif()

set(glad_dir "${PROJECT_BINARY_DIR}/glad")
add_custom_command(
  OUTPUT "${glad_dir}/src/gl.c" "${glad_dir}/include/glad/gl.h"
  COMMAND "${WARPGLASS_PYTHON}" -m glad --quiet --reproducible --api gl:core=4.3 --extensions= --out-path "${glad_dir}" c
  COMMENT "Generating the OpenGL loader" VERBATIM)
add_library(glad STATIC "${glad_dir}/src/gl.c")
target_include_directories(glad SYSTEM PUBLIC "${glad_dir}/include")

# Dear ImGui's CMake package has the GLFW and OpenGL back ends built in. Debian has no such package, and ships
# them as sources.
find_package(imgui CONFIG QUIET)
if(imgui_FOUND)
  message(STATUS "Dear ImGui from ${imgui_DIR}")
  add_library(imgui_backends INTERFACE)
  target_link_libraries(imgui_backends INTERFACE imgui::imgui glfw)
else()
  pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui freetype2)
  find_path(WARPGLASS_IMGUI_BACKENDS imgui_impl_glfw.cpp REQUIRED PATHS /usr/share/doc/libimgui-dev/examples/backends)
  add_library(imgui_backends STATIC
    "${WARPGLASS_IMGUI_BACKENDS}/imgui_impl_glfw.cpp" "${WARPGLASS_IMGUI_BACKENDS}/imgui_impl_opengl3.cpp")
  target_include_directories(imgui_backends SYSTEM PUBLIC "${imgui_imgui_INCLUDEDIR}/backends")
  target_compile_definitions(imgui_backends PRIVATE GLFW_INCLUDE_NONE)
  target_link_libraries(imgui_backends PUBLIC PkgConfig::imgui glfw ${CMAKE_DL_LIBS})
endif()
target_compile_definitions(imgui_backends INTERFACE GLFW_INCLUDE_NONE)

set(font_folders /usr/share/fonts/opentype/inter /usr/share/fonts/truetype/inter /usr/share/fonts/truetype/jetbrains-mono)
find_file(WARPGLASS_FONT_TEXT NAMES Inter-Regular.otf Inter-Regular.ttf PATHS ${font_folders} REQUIRED)
find_file(WARPGLASS_FONT_STRONG NAMES Inter-SemiBold.otf Inter-SemiBold.ttf PATHS ${font_folders} REQUIRED)
find_file(WARPGLASS_FONT_CODE NAMES JetBrainsMono-Regular.ttf PATHS ${font_folders} REQUIRED)
