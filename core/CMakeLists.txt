file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB operations CONFIGURE_DEPENDS ops/*.cpp)
warpglass_library(warpglass_core ${sources} LINKS fmt::fmt Threads::Threads PkgConfig::codecs)
warpglass_variant_sources(warpglass_core ${operations})
