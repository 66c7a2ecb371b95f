add_executable(warpglass_fuzz targets.cpp)
target_link_libraries(warpglass_fuzz PRIVATE warpglass_documents warpglass_ptx)
target_link_options(warpglass_fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
set_target_properties(warpglass_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
