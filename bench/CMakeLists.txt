find_package(benchmark REQUIRED)
find_package(SQLite3 REQUIRED)
pkg_check_modules(gflags REQUIRED IMPORTED_TARGET gflags)
pkg_check_modules(LMDB REQUIRED IMPORTED_TARGET lmdb)
pkg_check_modules(WiredTiger REQUIRED IMPORTED_TARGET wiredtiger)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/cluster/main.cc)
add_executable(regiondb_bench ${sources})
set_target_properties(regiondb_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(regiondb_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(regiondb_bench PRIVATE
  regiondb::regiondb benchmark::benchmark fmt::fmt SQLite::SQLite3 PkgConfig::gflags
  PkgConfig::LMDB PkgConfig::RocksDB PkgConfig::WiredTiger Threads::Threads)

if(TARGET regiondb_mongodb)
  add_executable(regiondb_cluster_bench EXCLUDE_FROM_ALL cluster/main.cc)
  set_target_properties(regiondb_cluster_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(regiondb_cluster_bench PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(regiondb_cluster_bench PRIVATE regiondb regiondb_mongodb PkgConfig::mongoc fmt::fmt)
endif()
