find_package(benchmark REQUIRED)
find_package(SQLite3 REQUIRED)
pkg_check_modules(gflags REQUIRED IMPORTED_TARGET gflags)
pkg_check_modules(LMDB REQUIRED IMPORTED_TARGET lmdb)
pkg_check_modules(WiredTiger REQUIRED IMPORTED_TARGET wiredtiger)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(regiondb_bench ${sources})
set_target_properties(regiondb_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(regiondb_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(regiondb_bench PRIVATE
  regiondb::regiondb benchmark::benchmark fmt::fmt SQLite::SQLite3 PkgConfig::gflags
  PkgConfig::LMDB PkgConfig::RocksDB PkgConfig::WiredTiger Threads::Threads)
