# These need a cluster, so tests/cluster/check builds and runs them, and ctest does not.
if(NOT TARGET regiondb_mongodb)
  return()
endif()
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(cluster_tests EXCLUDE_FROM_ALL ${sources})
target_include_directories(cluster_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(cluster_tests PRIVATE -O0)
target_link_libraries(cluster_tests PRIVATE
  regiondb regiondb_mongodb PkgConfig::mongoc fmt::fmt GTest::gtest_main)
