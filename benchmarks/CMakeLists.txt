add_executable(bare_window bare_window.cpp)
target_link_libraries(bare_window PRIVATE warpglass_gui)
set_target_properties(bare_window PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
