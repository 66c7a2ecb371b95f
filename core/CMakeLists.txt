# warpglass_layer(FOLDER [LIBRARIES...])
# A folder of core/ as a target of its own. scripts/check-layers holds the includes to the same order.
function(warpglass_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  warpglass_library(warpglass_${folder} ${sources} LINKS ${ARGN})
  warpglass_precompile(warpglass_${folder})
endfunction()

warpglass_layer(base fmt::fmt Threads::Threads PkgConfig::zlib PkgConfig::dw ${CMAKE_DL_LIBS})
warpglass_layer(model warpglass_base)
warpglass_layer(media warpglass_model PkgConfig::codecs)
warpglass_layer(operations warpglass_model)
warpglass_layer(run warpglass_media warpglass_operations PkgConfig::zip)
warpglass_layer(analysis warpglass_run nlohmann_json::nlohmann_json)
warpglass_layer(documents warpglass_analysis)
warpglass_layer(lab warpglass_documents)

file(GLOB operations CONFIGURE_DEPENDS operations/*.cpp)
warpglass_variant_sources(warpglass_operations ${operations})
warpglass_embed(warpglass_analysis "${WARPGLASS_FONT_TEXT}" "${WARPGLASS_FONT_STRONG}" "${WARPGLASS_FONT_CODE}"
  AS fonts/text fonts/strong fonts/code)
file(GLOB assets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/*/*")
warpglass_embed(warpglass_documents ${assets})
