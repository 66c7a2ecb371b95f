# warpglass_embed(TARGET FILES... [AS NAMES...])
# Builds files into the program, for embedded_file(). A file's name is its path in the project unless given.
function(warpglass_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" AS)
  set(code "#include \"core/base/embedded.hpp\"\n")
  foreach(file name IN ZIP_LISTS arg_UNPARSED_ARGUMENTS arg_AS)
    if(NOT name)
      file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${file}")
    endif()
    string(MAKE_C_IDENTIFIER "embedded_${name}" id)
    string(APPEND code
      "asm(R\"(.pushsection .rodata\n${id}: .incbin \"${file}\"\n${id}_end: .byte 0\n.popsection)\");\n"
      "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${id}[], ${id}_end[];\n"
      "[[maybe_unused]] const bool has_${id} = warpglass::register_embedded_file(\"${name}\", ${id}, ${id}_end);\n")
  endforeach()
  string(MD5 batch "${arg_UNPARSED_ARGUMENTS}")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded_${batch}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "${code}" @ONLY)
  set_source_files_properties("${source}" PROPERTIES
    OBJECT_DEPENDS "${arg_UNPARSED_ARGUMENTS}" SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target}_objects PRIVATE "${source}")
endfunction()

# warpglass_variant_sources(TARGET FILES...)
# Embeds the files, and tells each its own name, by which it registers itself and finds its text.
function(warpglass_variant_sources target)
  warpglass_embed(${target} ${ARGN})
  target_compile_definitions(${target}_objects PRIVATE WARPGLASS_THIS_FILE=__FILE__)
  target_compile_options(${target}_objects PRIVATE "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
endfunction()
