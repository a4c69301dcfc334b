# It reaches the region layer only through the public API.
regiondb_layer(query BELOW index)

find_package(BISON 3.8 REQUIRED)
find_program(RE2C re2c REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

bison_target(grammar syntax/grammar.y ${generated}/grammar.cc
  DEFINES_FILE ${generated}/grammar.h COMPILE_FLAGS "-Wall --no-lines")
add_custom_command(OUTPUT ${generated}/scanner.cc DEPENDS syntax/scanner.re
  COMMAND ${RE2C} -W --no-debug-info --no-generation-date
    -o ${generated}/scanner.cc ${CMAKE_CURRENT_SOURCE_DIR}/syntax/scanner.re)

target_sources(regiondb_query PRIVATE ${BISON_grammar_OUTPUTS} ${generated}/scanner.cc)
target_include_directories(regiondb_query PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(${generated}/grammar.cc ${generated}/scanner.cc PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
add_custom_target(regiondb_generated DEPENDS ${BISON_grammar_OUTPUTS})
