# It reaches the region layer only through the public API.
regiondb_layer(query BELOW index)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
include(syntax/parser.cmake)
regiondb_parser(${generated})

target_sources(regiondb_query PRIVATE ${generated}/grammar.cc ${generated}/scanner.cc)
target_include_directories(regiondb_query PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(${generated}/grammar.cc ${generated}/scanner.cc PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
add_custom_target(regiondb_generated DEPENDS ${generated}/grammar.h)
set_source_files_properties(${generated}/grammar.cc PROPERTIES
  COMPILE_OPTIONS -Wno-unused-but-set-variable)
