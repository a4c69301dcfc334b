# It uses only the public API, and goes into the one library.
add_library(regiondb_c OBJECT boundary.cc connection.cc statement.cc)
set_target_properties(regiondb_c PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(regiondb_c PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR})
target_compile_definitions(regiondb_c PRIVATE REGIONDB_VERSION="${PROJECT_VERSION}")
target_link_libraries(regiondb PRIVATE $<BUILD_INTERFACE:regiondb_c>)
