install(TARGETS warpglass)
install(FILES packaging/warpglass.desktop DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
install(FILES packaging/warpglass.xml DESTINATION "${CMAKE_INSTALL_DATADIR}/mime/packages")
install(FILES packaging/warpglass.svg DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps")
install(FILES packaging/warpglass.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES README.md LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME copyright)
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")
# For teachers to copy.
install(DIRECTORY assets/lessons assets/exercises DESTINATION "${CMAKE_INSTALL_DATADIR}/warpglass")

set(licences "${CMAKE_INSTALL_DOCDIR}/licences")
install(FILES packaging/embedded.md DESTINATION "${licences}" RENAME README.md)
foreach(package fonts-inter fonts-jetbrains-mono libimgui-dev libcli11-dev nlohmann-json3-dev python3-glad libfmt-dev
    libhwy-dev libboost-context-dev)
  install(FILES "/usr/share/doc/${package}/copyright" DESTINATION "${licences}" RENAME ${package} OPTIONAL)
endforeach()
if(WARPGLASS_HAS_CUDA)
  get_filename_component(toolkit "${CUDAToolkit_BIN_DIR}" DIRECTORY)
  file(GLOB terms "${toolkit}/EULA.txt" "${toolkit}/LICENSE" "${toolkit}/dist-info/nvidia_cuda_runtime*/licenses/*"
    "${toolkit}/../../nvidia_cuda_runtime*/licenses/*"
    "/usr/share/doc/cuda-cudart-${CUDAToolkit_VERSION_MAJOR}-*/copyright")
  if(terms)
    list(GET terms 0 terms)
    install(FILES "${terms}" DESTINATION "${licences}" RENAME cuda-toolkit)
  endif()
endif()

# scripts/package makes the tarball, which carries its libraries.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Warpglass project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "desktop lab for learning CUDA")
set(CPACK_PACKAGE_DESCRIPTION
  "Runs, checks, times and replays kernels, with lessons for a first course.\nWithout an NVIDIA GPU, kernels run on an emulator.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded by name or run as programs, so nothing finds them by itself.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libopenblas0")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, g++, clang, python3-pip, libgomp1, ocl-icd-libopencl1, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pocl-opencl-icd, libgomp-plugin-nvptx1")
include(CPack)
