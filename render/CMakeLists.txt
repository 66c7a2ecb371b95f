file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*")
warpglass_library(warpglass_render ${sources} LINKS warpglass_core glad)
warpglass_embed(warpglass_render ${shaders})
